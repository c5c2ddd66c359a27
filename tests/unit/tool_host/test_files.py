"""Tools files that do not arrive or do not end, and what callers are told of them."""

import pytest

from pywebmcp.core.errors import AuthorError
from pywebmcp.tool_host import failures, files

TOOL = "from pywebmcp import tool\ntool({!r})(lambda: 1)\n".format
GATED = "import asyncio\ngate = asyncio.Event()\nawait gate.wait()\n"


def test_an_overdue_file_holds_up_only_those_that_import_it(loader, monkeypatch):
    loader.downloads.files = {
        "/slow.py": GATED + TOOL("slow"),
        "/user.py": "from slow import tool\n" + TOOL("user"),
        "/other.py": TOOL("other"),
    }
    monkeypatch.setattr(files, "TIME_LIMIT_SECONDS", 0)
    assert "/slow.py is still running" in loader.run_files(loader.downloads.files)
    assert list(loader.registered) == ["other"]
    assert loader.summaries() == [
        "slow.py is still running after 0 seconds.",
        "user.py waits for slow.py, which it imports.",
    ]
    for _ in range(2):
        assert "/slow.py is still running" in loader.run_files()
    assert loader.downloads.fetched.count("/slow.py") == 1

    assert loader.request("run_source", source="import slow; slow.gate.set()") is None
    assert loader.run_files() is None
    assert (list(loader.registered), loader.summaries()) == (["other", "slow", "user"], [])


def test_the_time_does_not_run_during_a_download(loader):
    running = []

    async def install(requirements):
        running.append(loader.status["runningUrl"])

    loader.request("run_source", source="")
    loader.host.send_files_status()
    loader.downloads.install_requirements = install
    loader.downloads.files = {"/one.py": "", "/two.py": ""}
    loader.run_files(loader.downloads.files)
    assert running == [None, None]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("\nraise ValueError('secret')", "raised ValueError at line 2"),
        ("secret secret", "raised SyntaxError at line 1"),
        ("raise KeyboardInterrupt('secret')", "raised KeyboardInterrupt at line 1"),
        (
            "import asyncio\nwork = asyncio.Future()\nwork.cancel('secret')\nawait work",
            "raised CancelledError at line 4",
        ),
    ],
)
def test_code_that_failed_is_not_retried_and_callers_do_not_get_its_message(loader, source, cause):
    loader.downloads.files["/bad.py?key=secret"] = source
    loader.run_files(["/bad.py?key=secret"])
    loader.run_files()
    assert len(loader.downloads.fetched) == 1
    assert loader.summaries() == [f"bad.py {cause}."]
    assert "secret" in loader.status["failures"][0]["detail"].partition(": ")[2]


def test_code_that_failed_runs_again_on_request(loader):
    loader.downloads.files["/shop.py"] = "1 / 0"
    loader.run_files(["/shop.py"])
    loader.downloads.files["/shop.py"] = TOOL("sell")
    loader.run_files(retry_errors=True)
    assert (list(loader.registered), loader.summaries()) == (["sell"], [])


@pytest.mark.parametrize(
    "step", ["load_authoring", "fetch_bytes", "load_libraries_named_in", "install_requirements"]
)
def test_each_kind_of_download_is_retried_and_logged_once(loader, caplog, step):
    async def fail(*_):
        raise AuthorError("Could not load https://a.example/b/c.bin?key=secret: the server answered 503")

    loader.downloads.files["/shop.py"] = TOOL("sell")
    setattr(loader.downloads, step, fail)
    loader.run_files(["/shop.py"])
    loader.run_files()
    assert loader.summaries() == ["shop.py was not loaded. Could not load c.bin: the server answered 503."]
    assert len(caplog.messages) == 1
    delattr(loader.downloads, step)
    loader.run_files()
    assert (list(loader.registered), loader.summaries()) == (["sell"], [])


@pytest.mark.parametrize(
    ("source", "waits"),
    [
        ("import prices", True),
        ("if True:\n    from prices import *", True),
        ("import importlib\nimportlib.import_module('prices')", True),
        ("try:\n    import prices\nexcept ImportError:\n    pass", False),
        ("def later():\n    import prices", False),
        ("import json  # prices", False),
    ],
)
def test_a_file_does_not_begin_without_a_file_that_it_needs(loader, source, waits):
    loader.downloads.files["/shop.py"] = TOOL("sell") + source
    loader.run_files(["/prices.py", "/json.py", "/shop.py"])
    assert ("sell" not in loader.registered) == waits
    loader.downloads.files |= {"/prices.py": "", "/json.py": ""}
    assert loader.run_files() is None
    assert list(loader.registered) == ["sell"]
    assert loader.downloads.fetched.count("/shop.py") == 1 + waits


def test_a_summary_names_files_without_their_addresses():
    message = (
        "Could not install a.whl: see http://h:1/x/a.whl#sha=1, or https://u:secret@h/y?q=/secret\nFix it."
    )
    summary = failures.download_failed("http://h/t.py?a=/b", message)["summary"]
    assert summary == "t.py was not loaded. Could not install a.whl: see a.whl, or y."
