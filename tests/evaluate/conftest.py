import pytest


@pytest.fixture
def store(scraped_store):
    return scraped_store
