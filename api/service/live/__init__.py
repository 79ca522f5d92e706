"""The camera, and the table as it is now."""
