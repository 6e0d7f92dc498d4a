"""One file a command, with its flags, its options and what it does.

Every run imports all of these files to build the parser. So that `--help` and the small commands start quickly, each
file imports what is heavy (protobuf, gRPC, asyncio, rich) inside the functions that need it.
"""
