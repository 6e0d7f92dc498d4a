"""The node at work: gRPC services, TLS, links to peers, discovery, and the clock that drives each table."""

import os

# Both must be set before grpc is imported. Its log repeats, cryptically, what we report ourselves; and a node never
# forks a Python child, so the fork handlers would only slow the start of a bot.
os.environ.setdefault("GRPC_VERBOSITY", "NONE")
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
