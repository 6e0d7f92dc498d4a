"""A match as a state machine: messages, time and randomness go in, and effects come out. No I/O."""
