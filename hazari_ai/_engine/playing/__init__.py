"""Kernels that play a deal out."""
