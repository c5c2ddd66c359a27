"""The site of docs/static-sites.md, made from its files by its commands, with the real MkDocs Material."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from pywebmcp.devtools.builder.files import read_tree
from pywebmcp.testing import ToolFailed
from support.frameworks import named_blocks
from support.site import ROOT, Site

GUIDE = (ROOT / "docs/static-sites.md").read_text("utf-8")
BUILD, DEPLOY = re.findall(r"```sh\n(.*?)```", GUIDE, re.DOTALL)
LIBRARY = """
def to_roman(number):
    if not 0 < number < 40:
        raise ValueError("The number must be from 1 to 39.")
    numeral = ""
    for value, letters in (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"):
        count, number = divmod(number, value)
        numeral += letters * count
    return numeral
"""
PROJECT = {
    "pyproject.toml": '[project]\nname = "romans"\nversion = "1.0"\n',
    "romans/__init__.py": LIBRARY,
}
PAGES = {
    "index.md": "# Home\n\nThere is no zero.\n",
    "guide/numerals/writing.md": "# Writing\n\nMind [the limits](../../limits.md).\n",
    "limits.md": "# Limits\n\n## Zero\n\nIt raises `ValueError` if `number < 1`.\n",
}
GIT_SETTINGS = "[user]\nname = test\nemail = test@example.org\n"


@pytest.fixture(scope="module")
def site(bundle):
    site = Site(bundle)
    yield site
    site.close()


@pytest.fixture(scope="module")
def root(site, tmp_path_factory):
    """Deploy to a repository on disk, serve its gh-pages branch under /romans/, and return that address."""
    folder = tmp_path_factory.mktemp("mkdocs")
    project = folder / "project"
    files = PROJECT | {f"docs/{name}": text for name, text in PAGES.items()} | named_blocks(GUIDE)
    # Instant navigation needs the real port, and the theme's fonts come from another host.
    settings = files["mkdocs.yml"].replace("https://example.org", site.origin)
    files["mkdocs.yml"] = settings.replace("theme:\n", "theme:\n  font: false\n")
    for name, content in files.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(content, "utf-8")
    (folder / "gitconfig").write_text(GIT_SETTINGS)
    script = f"""
        git init -q --bare ../remote
        git init -q
        git remote add origin ../remote
        {BUILD}
        {DEPLOY}
        git clone -q --branch gh-pages ../remote ../published
    """
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "GIT_CONFIG_GLOBAL": str(folder / "gitconfig")}
    subprocess.run(["sh", "-ec", script], cwd=project, env=env, check=True)
    for name, content in read_tree(folder / "published").items():
        site.add(f"/romans/{name.removesuffix('index.html')}", content)
    return f"{site.origin}/romans/"


def open_a_deep_page(page, root):
    # Links are instant only once the theme has the sitemap.
    with page.expect_request_finished(lambda request: request.url == f"{root}sitemap.xml"):
        page.goto(f"{root}guide/numerals/writing/")


def navigate_instantly(page, root):
    document = page.evaluate_handle("document")
    page.get_by_role("link", name="the limits").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Limits")
    assert page.url == f"{root}limits/"
    assert page.evaluate("first => first === document", document)


def check_both_tools(webmcp, root):
    assert webmcp.call("search_docs", query="ZERO").data["result"] == [
        {"title": "Zero", "url": f"{root}limits/#zero", "text": "It raises ValueError if number < 1."},
        {"title": "Home", "url": root, "text": "There is no zero."},
    ]
    assert webmcp.call("to_roman", number=29).text == "XXIX"


def test_both_tools_work_before_and_after_an_instant_navigation(root, site, page, webmcp):
    requested, problems = [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("pageerror", lambda error: problems.append(error.message))
    page.on("console", lambda message: message.type in ("warning", "error") and problems.append(message.text))

    open_a_deep_page(page, root)
    check_both_tools(webmcp, root)
    site.requests.clear()
    navigate_instantly(page, root)
    check_both_tools(webmcp, root)
    with pytest.raises(ToolFailed, match="must be from 1 to 39"):
        webmcp.call("to_roman", number=0)

    # The tag has not run again, and Python still has the index.
    assert [path for path in site.requests if path.endswith((".js", ".py", ".json"))] == []
    assert [url for url in requested if not url.startswith((root, "blob:"))] == []
    assert problems == []


def test_python_can_start_after_an_instant_navigation(root, page, webmcp):
    open_a_deep_page(page, root)
    navigate_instantly(page, root)
    assert page.evaluate("__mcpBridge.server.state") == "asleep"
    check_both_tools(webmcp, root)
