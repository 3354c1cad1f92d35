"""The jobs behind `tipoff lines`: the `expected` lines of coming games, and the `backtest` of the networks."""
