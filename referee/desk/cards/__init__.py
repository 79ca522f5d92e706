"""What a card is and does, as data. The rules read these facts and never a card's text."""
