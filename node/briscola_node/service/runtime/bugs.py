"""What becomes of a table when our own code fails."""

import contextlib
import logging
from collections.abc import Callable, Iterator

from briscola_node.refusal import Code, Refusal


@contextlib.contextmanager
def closing_on_error(close: Callable[[Refusal], None]) -> Iterator[None]:
    """A bug of ours closes the table, with what it has stored kept, instead of leaving everybody waiting."""
    try:
        yield
    except Exception:
        logging.getLogger(__name__).exception("A table failed.")
        close(Refusal("Briscola met a fault of its own, and left the table. Try: briscola resume", Code.INTERNAL))
