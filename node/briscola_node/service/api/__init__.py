"""The two gRPC services, and what turns their requests into tables."""
