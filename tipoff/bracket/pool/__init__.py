"""Bracket pools: the entries most likely to win one, and the standings once games start."""
