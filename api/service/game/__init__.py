"""What the table keeps about the game in progress."""
