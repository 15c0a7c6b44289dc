"""A hand to ask about, and opponents that need no trained model."""

HAND = "AS AH AD KS QS JS TS 8H 8C 7H 5D 3D 2C"
PARTITION = "AS AH AD | KS QS JS | 8H 8C 5D | TS 7H 3D 2C"
GREEDY_PARTITION = "AS AH AD | KS QS JS | TS 8H 8C | 7H 5D 3D 2C"
TEN_CARDS = "AS AH KD QS JS TC 8H 8C 7H 5D"

BASELINES = {"against": "greedy", "play": "thrifty"}
BASELINE_FLAGS = ("--against", "greedy", "--play", "thrifty")
