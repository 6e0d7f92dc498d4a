"""One file a command, with its flags, its options and what it does.

`briscola --help` imports all of these files. So that it and the small commands start quickly, each file imports what is
heavy (protobuf, gRPC, asyncio, rich) inside the functions that need it.
"""
