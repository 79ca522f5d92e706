"""The table's plane: pixels to millimetres, and how far to trust them."""
