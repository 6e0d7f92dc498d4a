import ast
import pickle
import re

from briscola.v1.game_pb2 import Text
from briscola_node.refusal import Code, Refusal
from scripts.update_catalogues import ROOT, refusals, sources


def nodes_of(kind):
    for path in sources("*.py"):
        yield from ((path, node) for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, kind))


def test_every_refusal_in_the_source_has_a_code():
    heirs = refusals() - {"Refusal"}
    kinds = {node.name: node for _, node in nodes_of(ast.ClassDef) if node.name in heirs}

    def sets_a_code(name):
        kind = kinds.get(name)
        own = kind and any(ast.unparse(line).startswith("code = ") for line in kind.body)
        return own or (kind and any(sets_a_code(ast.unparse(base)) for base in kind.bases))

    calls = [(path, call) for path, call in nodes_of(ast.Call) if ast.unparse(call.func) in (*kinds, "Refusal")]
    uncoded = [f"{path.name}:{c.lineno}" for path, c in calls if len(c.args) < 2 and not sets_a_code(c.func.id)]

    assert len(calls) > 100
    assert uncoded == []


def test_the_manual_explains_every_code():
    page = (ROOT / "docs" / "refusals.md").read_text(encoding="utf-8")

    assert re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE) == list(Code)


def test_a_code_survives_the_wire_and_a_pickle():
    refusal = Refusal("{name} has that seat.", Code.SEAT_TAKEN, name="Ana")

    assert Refusal.from_text(Text.FromString(refusal.text.SerializeToString())).code == "seat_taken"
    assert pickle.loads(pickle.dumps(refusal)).code == refusal.refused.code == "seat_taken"


def test_an_unknown_code_is_no_error():
    assert Refusal.from_text(Text(id="Something new.", code="from_the_future")).code == "unknown"


def test_a_value_named_code_is_still_a_value():
    assert str(Refusal("It exited with {code}.", code=3)) == "It exited with 3."
