"""The only code that knows what is being played."""
