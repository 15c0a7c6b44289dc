"""Colours for cards and charts. None carries a meaning alone: a shape or a label goes with it."""

SUIT_INKS = ("#1a1a1a", "#c01627", "#c01627", "#1a1a1a")  # for SHDC, on a white card
# From Okabe and Ito's palette for colour-blind readers.
BLUE, ORANGE, GREEN, PURPLE = "#0072b2", "#d55e00", "#009e73", "#cc79a7"
GREY = "#555555"
PALE = "#b9c7d2"
