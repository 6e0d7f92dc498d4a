import pytest

from briscola_node.net.addresses import DEFAULT_PORT
from briscola_node.net.invite import Invite, read_invite
from briscola_node.refusal import Refusal

PUBLIC = Invite(("192.168.1.20:47440",), bytes(range(12)), b"\x01\x02")
WORD = str(PUBLIC)


def test_the_spelling_of_an_invite_is_pinned():
    assert WORD == "is4vbqfiaekaaaicamcakbqhbaequcybalysm"


@pytest.mark.parametrize(
    "invite",
    [
        PUBLIC,
        Invite(("10.0.0.2:1", "172.16.0.9:1", "192.168.0.3:1"), b"p" * 12, b"tt", b"8 secret"),
        Invite(("[fd77::1]:65535",), b"p" * 12, b"tt"),
    ],
)
def test_an_invite_reads_back(invite):
    assert read_invite(str(invite)) == invite


@pytest.mark.parametrize(
    "pasted",
    [
        f"  {WORD}\r\n",
        f'"{WORD}"',
        f"“{WORD}”.",
        WORD.upper(),
        f"{WORD[:9]} {WORD[9:]}",
        f"$ briscola join '{WORD}'",
        f"*{WORD}*!",
        f"\u2066{WORD}\u2069",
        f"Briscola.exe\xa0join {WORD[:9]}\n{WORD[9:]}",
        f"Come: {WORD} (Ana)",
    ],
)
def test_an_invite_works_however_it_was_pasted(pasted):
    assert read_invite(pasted) == PUBLIC


def test_any_one_slip_is_called_a_typing_mistake():
    slips = [WORD[:place] + WORD[place + 1 :] for place in range(len(WORD))]
    slips += [WORD[:place] + ("a" if WORD[place] != "a" else "b") + WORD[place + 1 :] for place in range(len(WORD))]
    for slip in [*slips, "", "ñ", WORD + "a"]:
        with pytest.raises(Refusal, match="mistyped"):
            read_invite(slip)


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("ana.local:7", "ana.local:7"),
        ("[::1]:7", "[::1]:7"),
        ("fd77::1", f"[fd77::1]:{DEFAULT_PORT}"),
        (" 10.0.0.2 ", f"10.0.0.2:{DEFAULT_PORT}"),
    ],
)
def test_a_bare_address_pins_nothing(typed, address):
    assert read_invite(typed) == Invite((address,))


@pytest.mark.parametrize("typed", ["ana:", "ana:70000", "ana:0", ":7", "http://ana:7/", "ana:٧"])
def test_a_wrong_address_says_how_to_write_one(typed):
    with pytest.raises(Refusal, match="HOST:PORT"):
        read_invite(typed)
