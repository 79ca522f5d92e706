"""What happened in one attempt: the contact, the flight and the rest."""
