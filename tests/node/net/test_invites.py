import pytest

from briscola_node.net.addresses import DEFAULT_PORT, public_addresses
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


FORWARDED = Invite(("ana.example.org:5000", "203.0.113.7:5000", "192.168.1.20:47440"), b"p" * 12, b"tt", b"8 secret")


@pytest.mark.parametrize("paste", ["{}", "Come: {} (Ana)", "briscola join {}.", "{0:.70}\n{1}"])
def test_an_invite_holds_a_name_and_a_second_port(paste):
    word = str(FORWARDED)
    assert word.isalnum(), "a double click selects all of it, and no shell minds it"
    read = read_invite(paste.format(word, word[70:]))
    assert set(read.addresses) == set(FORWARDED.addresses)
    assert (read.pin, read.tag, read.secret) == (FORWARDED.pin, FORWARDED.tag, FORWARDED.secret)


def test_an_invite_whose_second_part_is_cut_short_says_so():
    with pytest.raises(Refusal, match="cut short"):
        read_invite(str(FORWARDED)[:-3])


def test_any_address_can_be_put_in_an_invite_that_had_no_room_for_it():
    crowded = Invite((*(f"10.{n}.0.2:7" for n in range(5)), "[fd77::1]:7"), b"p" * 12, b"tt")
    assert "10.4.0.2:7" not in read_invite(str(crowded)).addresses
    for address, invite in zip(crowded.addresses, crowded.with_each_address_first(), strict=True):
        assert address in read_invite(str(invite)).addresses


@pytest.mark.parametrize(
    ("typed", "addresses"),
    [
        ("203.0.113.7", ("203.0.113.7:7",)),
        (" http://203.0.113.7:5000/\n", ("203.0.113.7:5000",)),
        ("2001:DB8::1", ("[2001:db8::1]:7",)),
        ("LocalHost:5000", ("localhost:5000",)),
    ],
)
def test_a_public_address_takes_the_nodes_own_port_unless_it_names_one(typed, addresses):
    assert public_addresses(typed, 7) == addresses


@pytest.mark.parametrize("typed", [" ", "5000", ":5000", "0.0.0.0", "203.0.113", "203.0.113.7:0", "a b", "224.0.0.1"])
def test_a_public_address_that_nobody_could_call_is_refused(typed):
    with pytest.raises(Refusal, match="HOST:PORT"):
        public_addresses(typed, 7)
