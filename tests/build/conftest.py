import pytest


@pytest.fixture
def index(bundle, tmp_path, monkeypatch):
    """A folder that stands for the package index, by pip's own settings. `bundle` has filled the cache."""
    folder = tmp_path / "index"
    folder.mkdir()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    return folder
