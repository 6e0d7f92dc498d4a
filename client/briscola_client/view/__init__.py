"""What a screen shows of a table. The terminal, plain mode and the page all draw it, and none of them knows a rule.

`fold` turns one seat's events into `Moment`s, each with the `TableView` that follows it. `narration` words a moment,
and `feed` reads the events of a live seat. What all three screens must do alike is also here: the `form` for a table's
settings, the `pacing` of the play, and the `gate` that keeps an early key from making a move.
"""
