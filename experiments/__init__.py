"""Scripts that each answer one question. Run one as `python -m experiments.strategies.ladder`."""
