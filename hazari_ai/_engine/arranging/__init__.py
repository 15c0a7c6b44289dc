"""Kernels that choose a partition for a hand."""
