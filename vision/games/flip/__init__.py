"""Chaos Orb and Falling Star: a card that is flipped from above onto the cards in play."""
