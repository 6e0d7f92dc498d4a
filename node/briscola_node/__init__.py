"""A Briscola node: the rules, the deal, the table, its store and its network."""
