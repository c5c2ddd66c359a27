"""The Flask and FastAPI sites of docs/frameworks.md, on their own servers."""

import re
import shutil
from urllib.request import urlopen

import pytest

from support.frameworks import SNIPPETS, bundle_path, headers_of, server

TOOLS = f"""
from pywebmcp import page
from pywebmcp import tool

@tool
async def read_token() -> str:
    {SNIPPETS["The token from the page"].strip()}
    return token
"""
TEMPLATE_GLOBAL = 'app.jinja_env.globals["csrf_token"] = "from the server"\n'
FLASK = ["-m", "flask", "--app", "flask_app", "run", "--port", "0"]
UVICORN = ["-m", "uvicorn", "fastapi_app:app", "--port", "0"]


@pytest.fixture(scope="module")
def folder(bundle, tmp_path_factory):
    folder = tmp_path_factory.mktemp("apps")
    shutil.copytree(bundle, folder / "static/webmcp")
    (folder / "templates").mkdir()
    for name, text in {
        "static/tools.py": TOOLS,
        "flask_app.py": SNIPPETS["flask_app.py"] + TEMPLATE_GLOBAL,
        "templates/index.html": SNIPPETS["Flask: templates/index.html"]
        + SNIPPETS["The token from a template"],
        "fastapi_app.py": SNIPPETS["fastapi_app.py"],
        "index.html": SNIPPETS["FastAPI: index.html"],
    }.items():
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize("command", [FLASK, UVICORN], ids=["flask", "fastapi"])
def test_the_pages_files_are_served_and_only_the_runtime_is_cached(command, folder, bundle):
    with server(*command, cwd=folder) as url:
        with urlopen(url) as response:
            paths = re.findall(r'"(/static/.*?)"', response.read().decode())
        assert [headers_of(url + path)["Cache-Control"] for path in paths] == ["no-cache", "no-cache"]
        wasm = headers_of(f"{url}/static/webmcp/{bundle_path(bundle, 'probe.wasm')}")
        assert "max-age=31536000" in wasm["Cache-Control"]
        assert wasm.get_content_type() == "application/wasm"


def test_a_tool_reads_the_token_that_a_template_hands_over(folder, page, webmcp):
    with server(*FLASK, cwd=folder) as url:
        page.goto(url)
        assert webmcp.call("read_token").text == "from the server"
