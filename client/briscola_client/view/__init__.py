"""What a screen shows of a table. The terminal, plain mode and the page all draw it, and none of them knows a rule.

`fold` turns one seat's events into `Moment`s, each with the `TableView` that follows it. `narration` words a moment,
and `feed` reads the events of a live seat.
"""
