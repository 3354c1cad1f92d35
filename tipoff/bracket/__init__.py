"""Tournament fields, exact round odds, scoring rules and the pool optimizer."""
