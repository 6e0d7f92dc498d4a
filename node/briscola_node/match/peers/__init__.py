"""The other members of a match: how actions reach them, who hosts, who is there, and when to stop waiting."""
