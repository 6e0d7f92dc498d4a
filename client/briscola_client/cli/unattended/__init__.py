"""Many matches with no person at the table: `--matches` and `--league`."""
