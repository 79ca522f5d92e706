"""Pictures for people. It is handed what to draw, and measures nothing."""
