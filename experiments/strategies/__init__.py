"""How strategies fare against each other, and what the best of them do."""
