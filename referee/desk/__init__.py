"""The rules desk: card text read into facts, and the rulings on a board of those cards."""
