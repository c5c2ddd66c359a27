"""The two recipes in docs/hosting.md, as they are written there, under the real Vite."""

import json
import re
import shutil
import subprocess

import pytest

from pywebmcp.devtools.builder.files import read_tree
from support.site import ROOT

VITE = ROOT / "node_modules/.bin/vite"
SECTION = (ROOT / "docs/hosting.md").read_text().partition("## Vite")[2]
TAG, MODULE = (re.search(rf"```{kind}\n(.*?)```", SECTION, re.DOTALL)[1] for kind in ("html", "js"))


@pytest.fixture
def project(bundle, tmp_path):
    shutil.copytree(bundle, tmp_path / "public/webmcp")
    (tmp_path / "webmcp.js").write_text(MODULE)
    (tmp_path / "index.html").write_text(
        """<script type="module">
          import { loadWebMCP } from "./webmcp.js";
          window.loaded = loadWebMCP();
        </script>"""
    )
    (tmp_path / "tag.html").write_text(TAG)
    (tmp_path / "vite.config.mjs").write_text(
        """export default {base: "/app/", build: {rollupOptions: {input: ["index.html", "tag.html"]}}};"""
    )
    return tmp_path


def check_both_recipes(page, base):
    page.goto(f"{base}tag.html")
    assert page.evaluate("__mcpBridge.server.state") == "asleep"
    page.goto(f"{base}index.html")
    page.evaluate("async () => (await loaded).start()")
    assert page.evaluate("__mcpBridge.server.state") == "serving"


def test_a_production_build(project, page, site):
    subprocess.run([VITE, "build"], cwd=project, check=True)
    for name, content in read_tree(project / "dist").items():
        site.add(f"/app/{name}", content)
    check_both_recipes(page, f"{site.origin}/app/")


def test_the_development_server(project, page, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    command = [VITE, "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, text=True) as vite:
        try:
            check_both_recipes(page, next(line.split()[-1] for line in vite.stdout if "Local:" in line))
        finally:
            vite.terminate()


def test_the_module_does_nothing_on_a_server(bundle):
    command = ["node", ROOT / "tests/build/fixtures/import_on_server.mjs", (bundle / "webmcp.mjs").as_uri()]
    assert json.loads(subprocess.check_output(command)) == {"newGlobals": [], "hasContext": False}
