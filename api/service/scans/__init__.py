"""The scans that cards are matched against: where they are, fetching them, and reading them."""
