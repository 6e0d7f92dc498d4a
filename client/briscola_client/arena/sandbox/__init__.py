"""Keeps each process of an entry to itself. The isolation is bubblewrap's on Linux, and Seatbelt's on macOS."""
