"""The commands work from an installation alone. `make test-install` runs this."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from pywebmcp.devtools.builder.cache import digest, read_tree
from support.commands import demo
from support.inspector import Inspector
from support.projects import write_project_configuration
from support.site import ROOT


def wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def repository(_):
    return f"git+{ROOT.as_uri()}"


def files_for_pages(bundle):
    """Leave out the wheel, whose metadata in a checkout dates from when the checkout was installed."""
    return {name: digest(content) for name, content in read_tree(bundle).items() if not name.endswith(".whl")}


@pytest.mark.timeout(600)
@pytest.mark.parametrize("source", [wheel, repository])
def test_build_and_demo_work_in_a_new_environment(source, bundle, tmp_path, page, monkeypatch):
    write_project_configuration(tmp_path)
    monkeypatch.setenv("PYWEBMCP_CACHE", str(tmp_path / "empty cache"))
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    subprocess.run([tmp_path / "env/bin/pip", "install", source(tmp_path)], check=True)
    command = tmp_path / "env/bin/pywebmcp"

    subprocess.run([command, "build", "my site/webmcp"], cwd=tmp_path, check=True)
    assert (tmp_path / "my site/webmcp/webmcp.js").is_file()
    # The last commit lacks any uncommitted changes, so only the wheel is sure to match the checkout.
    if source is wheel:
        assert files_for_pages(tmp_path / "my site/webmcp") == files_for_pages(bundle)

    with demo(command=command, cwd=tmp_path) as url:
        page.goto(url)
        page.get_by_role("button", name="Connect").click()
        inspector = Inspector(page)
        inspector.expect_state("Python is serving")
        expect(inspector.call("search_notes")).to_contain_text("passport")
