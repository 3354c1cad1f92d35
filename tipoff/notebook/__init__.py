"""Tipoff from Python: what `tipoff.load` and `tipoff.history` return. pandas loads only when a table is asked for."""
