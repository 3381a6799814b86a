"""What each part of the three models is worth."""
