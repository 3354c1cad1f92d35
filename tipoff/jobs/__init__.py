"""The offline jobs that tie scraping, modelling and publishing together."""
