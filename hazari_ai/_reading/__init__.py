"""The hidden hands, and the best move."""
