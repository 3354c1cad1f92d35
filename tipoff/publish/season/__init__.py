"""The season outlook: a Monte Carlo simulation of the remaining games, the committee and the tournaments."""
