"""Scores by low-rank matrix completion."""
