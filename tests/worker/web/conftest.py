import pytest

from tests.support.web import Site


@pytest.fixture
def serve(store, redis_server):
    """Starts the API and the board. Keywords are settings; `.url` says where they are."""
    sites = []

    def start(**settings):
        sites.append(Site(store, **{"redis_url": redis_server.url} | settings))
        return sites[-1]

    yield start
    for site in sites:
        site.stop()
