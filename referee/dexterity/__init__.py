"""The rules of the cards that are flicked, flipped and folded."""
