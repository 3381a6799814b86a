"""Texts on which the workers of a test's stack fail."""

RAISES = "This comment makes the scorer raise"
KILLS = "This comment makes the scorer die"
