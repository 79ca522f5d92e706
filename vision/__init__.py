"""Frames in, facts out. It measures and never rules."""
