import pytest


@pytest.fixture
def store(three_season_store):
    return three_season_store
