"""Sources of frames, the buffer of recent footage, and writing video."""
