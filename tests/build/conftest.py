import pytest


@pytest.fixture
def index(bundle, tmp_path, monkeypatch):
    """A folder that pip uses as its package index. `bundle` has already cached the pinned wheels."""
    folder = tmp_path / "index"
    folder.mkdir()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    return folder
