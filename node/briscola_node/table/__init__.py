"""The people at a table, outside any one match: who sits where, their chat and their addresses. It does no I/O."""
