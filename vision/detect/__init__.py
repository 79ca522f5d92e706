"""Cards and hands in one picture, with the networks that find them."""
