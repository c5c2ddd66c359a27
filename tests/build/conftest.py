import socket

import pytest

from pywebmcp.devtools.builder import pyodide_packages
from pywebmcp.devtools.builder.dependencies import resolve
from pywebmcp.devtools.builder.finder import Finder
from pywebmcp.devtools.builder.own_packages import read_packages
from support.wheels import asking_for


@pytest.fixture
def index(bundle, tmp_path, monkeypatch):
    """A folder that pip uses as its package index. `bundle` has already cached the pinned wheels."""
    folder = tmp_path / "index"
    folder.mkdir()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    return folder


@pytest.fixture(autouse=True)
def unreachable_distribution(monkeypatch):
    """Replace the default host of Pyodide's distribution with a local port that refuses connections."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v{{version}}/"
        monkeypatch.setattr(pyodide_packages, "DEFAULT_URL", url)
        yield


@pytest.fixture
def versions_for(index, tmp_path):
    """Resolve requirements, and return each chosen version by its package's name."""

    def versions_for(*requirements, mirror=None, packages=()):
        tools = tmp_path / "tools.py"
        tools.write_text(asking_for(*requirements))
        required = resolve([tools], read_packages(packages), Finder(mirror and str(mirror)))
        return {wheel.name: str(wheel.version) for wheels in required.values() for wheel in wheels}

    return versions_for
