"""Transport between nodes: TLS, links, addresses, invites and discovery. It knows nothing of what a table does."""

import os

# Both must be set before grpc is imported. Its log repeats, cryptically, what we report ourselves; and a node never
# forks a Python child, so the fork handlers would only slow the start of a bot.
os.environ.setdefault("GRPC_VERBOSITY", "NONE")
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
