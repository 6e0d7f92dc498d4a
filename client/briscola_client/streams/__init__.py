"""Standard input and output, used so that neither ever makes the node wait."""
