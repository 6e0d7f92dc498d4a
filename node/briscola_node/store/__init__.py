"""What a node keeps in its home: identity, journal, records and ledger."""
