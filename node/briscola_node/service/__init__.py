"""The node at work: it drives tables and matches, and answers the two gRPC services."""

import briscola_node.net  # noqa: F401 - It sets gRPC's options, which must come before any import of grpc.
