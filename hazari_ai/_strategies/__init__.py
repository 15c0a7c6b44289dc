"""Arrangers and players: the built-in ones, and the way in for a user's own."""
