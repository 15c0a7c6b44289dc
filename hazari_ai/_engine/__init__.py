"""Numba kernels over arrays, and the pools that run them in chunks."""
