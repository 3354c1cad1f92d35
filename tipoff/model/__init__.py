"""The default model: ratings, player values, features, the stack and the network; its walk-forward and tuning."""
