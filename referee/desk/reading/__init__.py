"""Reading a card's Oracle text into the facts that the rulings use."""
