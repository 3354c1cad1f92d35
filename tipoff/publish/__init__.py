"""Building the dictionary from the store and the model, and the daily update that does so."""
