"""Hazari AI."""
