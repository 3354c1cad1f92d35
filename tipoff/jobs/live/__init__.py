"""The jobs behind `tipoff live`: `training` the model, the `charts` of games, and its `backtest`."""
