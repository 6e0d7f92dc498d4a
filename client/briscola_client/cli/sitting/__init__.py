"""What the commands that sit at a table share: running the node, finding a table, and seating the bots."""
