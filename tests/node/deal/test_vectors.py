"""Fixed vectors. If one changes, old records no longer verify.

Most are also worked out again from the formulas in docs/protocol.md, with none of the deal's own code.
"""

import hmac
from hashlib import sha256

from nacl import bindings
from nacl.signing import SigningKey

from briscola.v1.game_pb2 import Settings
from briscola.v1.transcript_pb2 import Action, Charter, Shown
from briscola_node.deal.boxes import BoxKey, seal_keys
from briscola_node.deal.group import ORDER, Group
from briscola_node.deal.locks import Locks, binding, lot_hash, seat_by_lot, seed_hash
from briscola_node.game.settings import with_defaults
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.transcript import step_hash
from briscola_node.rules import CARDS
from briscola_node.signing import Signer, verifies

GROUP = Group(CARDS)
MATCH, SEED = bytes(range(32)), bytes(range(32, 64))
BOUND = MATCH + b"\0\0\0\x01" + b"\x02"
LOCKS = Locks.derive(SEED, BOUND, 40)


def digest(points):
    return sha256(b"".join(points)).hexdigest()


def hkdf(label, size):
    key, block, stream = hmac.digest(BOUND, SEED, "sha256"), b"", b""
    while len(stream) < size:
        block = hmac.digest(key, block + b"briscola/1/" + label + bytes([len(stream) // 32 + 1]), "sha256")
        stream += block
    return stream[:size]


def test_the_cards_points():
    assert GROUP.point("Ao").hex() == "6d13628fe5925e3e7bb506d83c2d0b921aa30d221718caf6fde6b1f34c464b24"
    assert digest(map(GROUP.point, CARDS)) == "9a0556d829ff82258e830c01d405da6cbad8c774d4e1edcf0d9424781912f696"


def test_each_cards_point_is_its_name_hashed_to_the_curve():
    for card in CARDS:
        hashed = sha256(b"briscola/1/card\0" + card.encode()).digest()
        assert GROUP.point(card) == bindings.crypto_core_ed25519_from_uniform(hashed)


def test_the_commitments():
    assert binding(MATCH, 1, 2) == BOUND
    assert seed_hash(BOUND, SEED) == sha256(b"briscola/1/seed\0" + BOUND + SEED).digest()
    assert seed_hash(BOUND, SEED).hex() == "c5195761f82d394a530fcf747bfc55b0fe89fa5f15bd5681d7cdb5f1ae98fa9d"
    assert LOCKS.lot == hkdf(b"lot", 32)
    assert lot_hash(BOUND, LOCKS.lot).hex() == "f2002be2d8ec929f06d666c02fb8636e714079e618eb663abdf5b77dfb416381"


def test_the_first_hand():
    lots = [[bytes([first + seat]) * 32 for seat in range(4)] for first in range(8)]

    assert list(map(seat_by_lot, lots)) == [3, 2, 0, 1, 2, 1, 0, 0]


def test_the_keys():
    stream = hkdf(b"keys", 41 * 64)
    numbers = [int.from_bytes(stream[start : start + 64], "little") % ORDER for start in range(0, 41 * 64, 64)]

    assert [LOCKS.deck_key, *LOCKS.position_keys] == [number.to_bytes(32, "little") for number in numbers]
    assert LOCKS.deck_key.hex() == "200015fb62569adcc9e3122c704b40018d0688c5ec5146a44b2601ec0de84c07"
    assert LOCKS.position_keys[39].hex() == "f1179f469cbca9b0e1b28c5a8497fdd3ecbf7fa6e92b2c03461730bd0aecb60b"


def test_the_permutation():
    tags = hkdf(b"order", 40 * 24)

    assert list(LOCKS.order) == sorted(range(40), key=lambda place: tags[24 * place : 24 * place + 24])
    assert LOCKS.order[:12] == (27, 14, 10, 7, 16, 6, 37, 9, 33, 3, 18, 23)


def test_a_shuffle_and_a_relock():
    shuffled = LOCKS.shuffle(GROUP, [GROUP.point(card) for card in CARDS])

    assert digest(shuffled) == "2e56a828c5e6240851bf0ab8b7f9bc953cefa2d04fafe4b9e4955684ef8d4004"
    assert digest(LOCKS.relock(GROUP, shuffled)) == "c19de3db2242b7901582699cadf43fca454db592dddb9e4ac2e7281e99f19c7f"


def test_a_seats_key_and_its_signed_action():
    seat = Signer(SEED).for_seat(bytes(16))
    play = Action(match_id=MATCH, step=7, head=SEED, seat=1, play=Shown(card="Ao", position=3, key=b"\x01" * 32))
    again = SigningKey(hmac.digest(SEED, b"briscola/1/seat\0" + bytes(16), "sha256"))

    signed = seat.sign("action", play)

    assert seat.key.hex() == "380f7e7df70d6a97944ae3c921bae0d62b23084d1f8490688779211e074d292e"
    assert signed.payload.hex() == f"0a20{MATCH.hex()}10071a20{SEED.hex()}20014a280a02416f10031a20{'01' * 32}"
    assert signed.signature == again.sign(b"briscola/1/action\0" + signed.payload).signature
    assert signed.signature.hex() == (
        "59990985ea6dd0a5f4f37f5d17bd96bfb8ade809badc69f44d22ecfb2d128042"
        "6897f8134c5374dd9cdef87453264be39f9528d4ff7c773287f784a580b15400"
    )
    assert verifies(seat.key, "action", signed.payload, signed.signature)
    assert not verifies(seat.key, "stop", signed.payload, signed.signature)


def test_the_hash_of_a_step():
    again = sha256(b"briscola/1/step\0" + MATCH + sha256(b"a").digest() + sha256(b"b").digest())

    assert step_hash(MATCH, [b"a", b"b"]) == again.digest()
    assert again.hexdigest() == "d22ae0e92d573055faeb6cab800ef9e1e26ecbb2cfe078dde951e7e29d457b4f"


def test_nothing_verifies_under_the_identity_point():
    identity = (1).to_bytes(32, "little")

    assert not verifies(identity, "action", b"anything", identity + bytes(32))


def test_the_match_id():
    charter = Charter(protocol_version=1, table_id=bytes(16), settings=with_defaults(Settings()))
    for member, name in enumerate(("Ana", "Bo")):
        charter.members.add(key=bytes([member]) * 32, name=name)
        charter.seats.add(name=name, key=bytes([2 + member]) * 32, nonce=bytes(16), member=member, kind="player")
    payload = charter.SerializeToString()

    assert CheckedCharter.read(payload).match_id == sha256(b"briscola/1/match\0" + payload).digest()


def test_the_last_cards_as_they_are_sealed():
    seat_seed = bytes(range(64, 96))
    public, _ = bindings.crypto_box_seed_keypair(hmac.digest(seat_seed, b"briscola/1/box\0" + MATCH, "sha256"))
    sender, secret = bindings.crypto_box_seed_keypair(hkdf(b"confide", 32))
    nonce = sha256(b"briscola/1/confide\0" + bytes([7, 30])).digest()[:24]
    box = bindings.crypto_box(LOCKS.position_keys[7] + LOCKS.position_keys[30], nonce, public, secret)

    reader = BoxKey(Signer(seat_seed).box_seed(MATCH))

    assert reader.public == public
    assert seal_keys(SEED, BOUND, LOCKS, (7, 30), [public]) == sender + box
    assert reader.unseal_keys(sender + box, (7, 30), 0) == (LOCKS.position_keys[7], LOCKS.position_keys[30])
