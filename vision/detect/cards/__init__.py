"""Finding cards in a picture."""
