"""Forecasting the bookmaker: running `ratings` of past lines, the `inputs` made from them, and three `networks`."""
