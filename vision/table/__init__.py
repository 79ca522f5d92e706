"""The table model: which cards lie where, each with an id, and what arrived, left or moved."""
