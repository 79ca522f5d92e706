"""What differs between the thrown cards: how each is spotted, measured and drawn."""
