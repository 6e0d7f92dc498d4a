"""Past matches, read from a home or a file. No node is needed, so these work while one is running on the home."""
