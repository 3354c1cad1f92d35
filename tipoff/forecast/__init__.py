"""The published dictionary and everything that is read from it."""
