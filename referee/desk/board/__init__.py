"""What the permanents are once every effect has been applied, and what that leaves open."""
