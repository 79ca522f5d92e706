"""Chaos Orb and Falling Star: storing flips, showing them, and watching for one at the live table."""
