"""What a Kaggle entry needs from the store: past seasons replayed, their scores, and features."""
