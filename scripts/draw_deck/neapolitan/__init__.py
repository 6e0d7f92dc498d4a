"""The second deck, in the Neapolitan manner: bright flat inks on a white card with no frame."""
