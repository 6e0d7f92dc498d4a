"""One node's copy of one match: its charter, transcript, evidence, ending and record. It does no I/O.

`replica.py` is the way in, and `stage.py` names the stages of a match. `state.py` joins the game to the deal, and
`peers/` deals with the other members. In comments, "we" is this node, and "the host" is whoever forwards actions.
"""
