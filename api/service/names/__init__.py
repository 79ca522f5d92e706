"""The decks at the table, and the players' taps on cards."""
