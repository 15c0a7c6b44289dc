"""How far advice on a hand or a move can be trusted, and what it says of table lore."""
