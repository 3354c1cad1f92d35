"""In-game win probability: plays as `inputs`, `trees` for the view before tip-off, and a `network` that joins them."""
