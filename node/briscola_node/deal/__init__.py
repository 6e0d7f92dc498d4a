"""The fair deal: commitments, commuting locks and the audit. No I/O."""
