"""The best partition of a hand, and what any other loses."""
