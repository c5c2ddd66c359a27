"""The commands work from an installation alone. `make test-install` runs this."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from support.commands import demo
from support.site import ROOT


def wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def repository(_):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.timeout(600)
@pytest.mark.parametrize("source", [wheel, repository])
def test_build_and_demo_work_in_a_new_environment(source, tmp_path, page, monkeypatch):
    monkeypatch.setenv("PYWEBMCP_CACHE", str(tmp_path / "empty cache"))
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    subprocess.run([tmp_path / "env/bin/pip", "install", source(tmp_path)], check=True)
    command = tmp_path / "env/bin/pywebmcp"

    subprocess.run([command, "build", "my site/webmcp"], cwd=tmp_path, check=True)
    assert (tmp_path / "my site/webmcp/webmcp.js").is_file()

    with demo(command=command, cwd=tmp_path) as url:
        page.goto(url)
        page.get_by_role("button", name="Connect").click()
        page.get_by_role("button", name="search_notes").click()
        page.get_by_role("button", name="Call").click()
        expect(page.locator("#result")).to_contain_text("passport")
