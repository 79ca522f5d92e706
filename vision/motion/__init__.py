"""Comparing frames: holding a moving camera still, and telling change from light."""
