"""Naming the cards on the table: decks, their scans, and what a tap shows."""
