"""The best partition, the cost of another, the best play, and the review of a match."""
