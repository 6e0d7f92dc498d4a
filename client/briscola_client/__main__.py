"""`python -m briscola_client` is the `briscola` command."""

import sys

from briscola_client.cli import main

if __name__ == "__main__":
    sys.exit(main())
