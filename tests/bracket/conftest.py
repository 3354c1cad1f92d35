import pytest

from tests.made_up import publish_into
from tests.made_up_fields import made_up_forecast
from tipoff.app.factory import create_app


@pytest.fixture
def app_with(home):
    """`app_with(76, results=...)` is the site serving that made-up field."""

    def build(size=68, league="mbb", **details):
        return create_app(publish_into(home, made_up_forecast(size, league, **details).dictionary))

    return build
