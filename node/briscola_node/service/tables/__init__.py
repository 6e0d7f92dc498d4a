"""Drives each table that this node is at: its links, its clients, its matches and its score."""
