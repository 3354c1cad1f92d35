import numpy as np
import pytest

from tipoff.bracket.projection import ranked


@pytest.mark.parametrize("seed", range(5))
def test_ranking_sorts_each_row_and_names_every_column_once(seed):
    values = np.random.default_rng(seed).normal(0, 10.0**seed, (50, 365)).round(1).astype(np.float32)  # with ties
    order = ranked(values)
    assert (np.take_along_axis(values, order, 1) == np.sort(values)).all()
    assert (np.sort(order) == np.arange(365)).all()
