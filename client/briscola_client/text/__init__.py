"""What people read: the three languages, and the phrases and rules that every screen shares."""
