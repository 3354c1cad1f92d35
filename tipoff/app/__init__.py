"""The website and the JSON API, served from the published files alone."""
