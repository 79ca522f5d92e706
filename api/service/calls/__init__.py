"""Stored calls of every kind: keeping, showing and correcting them."""
