"""Kernels that decide the advice on a hand: the race, the figures and the reason."""
