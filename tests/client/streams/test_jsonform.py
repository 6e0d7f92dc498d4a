from google.protobuf.json_format import MessageToDict

from briscola.v1.game_pb2 import Settings
from briscola_client.streams.jsonform import as_dict
from tests.seats import play_out


async def test_our_json_is_protobufs_own_mapping(owner):
    ana = await owner("Ana")
    events = await play_out(await ana.create_table("Añá", Settings(room="passport"), bots=["random"]))
    history = await ana.history()
    for message in [*events, history, await ana.profile(), await ana.replay(history.matches[0].match_id)]:
        theirs = MessageToDict(message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True)
        assert as_dict(message) == theirs
