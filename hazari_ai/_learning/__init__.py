"""Self-play, and best replies that measure how exploitable a strategy is."""
