"""Stored verdicts: keeping, showing and correcting them."""
