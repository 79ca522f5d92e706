"""Counts the folds in a Contortionist token from its size on the table."""
