"""Drives one running match: its links, its journal, and what each of its seats is shown."""
