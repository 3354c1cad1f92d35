"""The canonical tables and the Parquet store that holds them."""
