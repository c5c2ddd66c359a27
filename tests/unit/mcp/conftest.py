import pytest

from pywebmcp.mcp.revisions import REVISIONS
from support.endpoint import Endpoint


@pytest.fixture(params=REVISIONS)
def endpoint(request):
    return Endpoint(request.param)
