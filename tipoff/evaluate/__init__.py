"""Forecasts against what happened: backtests, grading, simulated bets and the ledger."""
