"""Finding hands, bare or gloved, with Google's MediaPipe models."""
