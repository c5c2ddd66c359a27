"""`@page.expose` in the tool host."""

import pytest

from pywebmcp.core import exposed

EXPOSE = "from pywebmcp import page\n@page.expose\ndef {}(): return {}\n"


@pytest.fixture(autouse=True)
def nothing_exposed(monkeypatch):
    monkeypatch.setattr(exposed, "functions", {})


def test_a_file_that_fails_takes_back_what_it_exposed(loader):
    loader.downloads.files = {
        "good.py": EXPOSE.format("kept", 1),
        "bad.py": EXPOSE.format("kept", 2) + EXPOSE.format("lost", 3) + "1 / 0",
    }
    loader.run_files(["good.py", "bad.py"])
    assert loader.request("call_python", name="kept", json="[]") == 1
    refusal = loader.request("call_python", name="lost", json="[]")
    assert "It exposes: kept." in refusal
    assert "bad.py, line 7: ZeroDivisionError" in refusal
    assert loader.registered == {}
