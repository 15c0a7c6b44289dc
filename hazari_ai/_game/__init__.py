"""The rule book in plain Python: cards, ranking, partitions, deals and matches."""
