"""How a command shows its table: in the terminal, in plain lines, in a browser or as JSON lines."""
