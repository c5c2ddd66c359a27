"""`Tools.script_tag`, and the files that it names."""

import re

import pytest
from fastapi import Request
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment

from pywebmcp.backend.static_files import entry_query
from pywebmcp.core.errors import AuthorError
from pywebmcp.fastapi import Tools


def attributes(html):
    return dict(re.findall(r'([\w-]+)="([^"]*)"', html))


def test_the_tag_works_in_a_template_behind_a_proxy_and_a_catch_all_route(app, agent):
    app.root_path = "/my shop"
    tools = Tools(allow=lambda request: True, origin_trial="token")

    @app.api_route("/{path:path}", methods=["GET", "POST"], response_class=HTMLResponse)
    def page(request: Request):
        request.state.csp_nonce = "abc"
        template = Environment(autoescape=True).from_string("{{ tools.script_tag(request) }}")
        return template.render(tools=tools, request=request)

    tools.init_app(app)
    tag = attributes(agent.get("/").text)
    assert tag == {
        "src": f"/my%20shop/mcp/static/webmcp.js?{entry_query()}",
        "nonce": "abc",
        "data-webmcp-backend": "/my%20shop/mcp",
        "data-webmcp-origin-trial": "token",
    }
    script = agent.get(tag["src"])
    assert (script.headers["content-type"], script.headers["content-encoding"]) == ("text/javascript", "gzip")
    assert agent.get(tag["src"], headers={"If-None-Match": script.headers["etag"]}).status_code == 304
    assert "immutable" in script.headers["cache-control"]
    assert agent.get(f"{tag['src']}-older").headers["cache-control"] == "no-cache"
    assert agent.tools() == {}


def test_python_files_come_from_the_apps_static_files(app, tools, agent, tmp_path):
    (tmp_path / "my tools.py").write_text("from pywebmcp import tool\n\n@tool\ndef shout(text: str): ...\n")
    app.mount("/assets", StaticFiles(directory=tmp_path))

    @app.get("/", response_class=HTMLResponse)
    def page(request: Request, name: str):
        return tools.script_tag(request, python=[name], user="ann")

    tag = attributes(agent.get("/", params={"name": "my tools.py"}).text)
    assert "def shout" in agent.get(tag["data-webmcp-python"]).text
    assert re.fullmatch("[0-9a-f]{32}", tag["data-webmcp-user"])
    with pytest.raises(AuthorError, match="none of the app's StaticFiles"):
        agent.get("/", params={"name": "../main.py"})
