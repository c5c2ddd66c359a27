"""The server files that tests/conformance compares with the real libraries, recorded and run in a page."""

import pytest

from pywebmcp.core.errors import ProtocolError
from pywebmcp.devtools.builder.assemble import assemble
from pywebmcp.devtools.testing.fixture import WebMCP
from support.site import TESTS, Site
from support.visit import Visit


def test_server_files_are_recorded_and_run(page, tmp_path):
    first, *others = (TESTS / f"cases/servers/{name}.py" for name in ("sdk_2", "sdk_1", "fastmcp_4"))
    assemble([first]).write(tmp_path / "bundle")
    site = Site(tmp_path / "bundle")
    try:
        site.add(first.name, first.read_text())
        visit = Visit(page, site).open(attributes=f'data-webmcp-python="{first.name}"')
        client = WebMCP(page)
        client.on_elicit = lambda params: {"action": "accept", "content": {"name": "tea"}}
        assert set(client.tools()) == {"list_items", "show", "order", "own_raw", "fail", "twice"}
        with pytest.raises(ProtocolError) as refusal:
            client.call("fail")
        assert (refusal.value.code, refusal.value.data) == (4001, {"until": 9})
        for file in (None, *others):
            if file:
                visit.run("await WebMCP.runPython(given)", file.read_text())
            assert client.call("order").text == "tea 3 ['shop'] Shelf 8"
        assert client.call("own_raw").data == {"seen": 1}
    finally:
        site.close()
