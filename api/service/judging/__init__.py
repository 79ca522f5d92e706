"""From frames, photos and taps to a ruling with its evidence."""
