"""Live win probability: plays as `inputs`, `trees` for the view before tip-off, and the `network` that joins them."""
