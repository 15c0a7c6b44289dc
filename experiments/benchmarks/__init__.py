"""How fast it all is. Run these on a quiet machine."""
