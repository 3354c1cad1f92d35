"""Ratings, player values, features and the networks."""
