import pytest

from tests.app.made_up_site import publish_site
from tipoff.app.factory import create_app


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The whole site, on made-up forecasts."""
    return create_app(publish_site(tmp_path_factory.mktemp("site")))
