"""Mana: what an ability makes, what changes it, and what it sets off."""
