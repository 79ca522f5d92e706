"""How one card got where it lies: its launch, its flight, and what touched it."""
