"""The people at a table, outside any one match: who sits where, who keeps it, its score and chat. It does no I/O."""
