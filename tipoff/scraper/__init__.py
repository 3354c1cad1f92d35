"""Outside formats in, canonical tables out."""
