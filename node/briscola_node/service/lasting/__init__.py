"""A lasting table at work: its links, its clients, its file, and the sessions of its matches."""
