"""Devil K. Nevil's jump."""
