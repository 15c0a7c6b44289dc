"""Matches, tournaments and sweeps by duplicate play, and their statistics."""
