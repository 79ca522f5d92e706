"""Following an attempt through time: launch, flight and rest."""
