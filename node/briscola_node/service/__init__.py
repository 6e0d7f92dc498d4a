"""The node at work: it drives tables and matches, and answers the two gRPC services."""
