"""The rules desk: cards and questions."""
