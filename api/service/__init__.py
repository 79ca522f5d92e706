"""What the command line and HTTP both do."""
