"""The script tag, its records and the runtime's files, with no framework."""

import asyncio
import gzip
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser

import pytest

from pywebmcp.backend import records
from pywebmcp.backend.static_files import runtime_paths, serve
from pywebmcp.backend.tag import script_tag
from pywebmcp.core.errors import AuthorError
from pywebmcp.devtools.builder.recording import records as recorder

TOOLS = "from pywebmcp import tool\n\n@tool\ndef {}() -> None:\n    '''It's </script> & \"so\".'''\n"


def attributes(folder=None, runtime_url="/static/{}".format, **arguments):
    """The tag's attributes, as an HTML parser reads them."""
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda name, found: tags.append(found)
    parser.feed(script_tag(arguments, runtime_url, lambda name: (f"/static/{name}", folder / name)))
    [found] = tags
    return {name.removeprefix("data-webmcp-"): value for name, value in found}


def in_thread(function):
    """After a browser test, Playwright has an event loop running on this thread."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(function).result()


def recorded(folder, **arguments):
    found = in_thread(lambda: attributes(folder, python="tools.py", **arguments)).get("records", "[]")
    return [each["key"] for record in json.loads(found) for each in record["declared"]]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(records, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(records, "WAIT_SECONDS", 150)
    (tmp_path / "tools.py").write_text(TOOLS.format("first"))
    return tmp_path


def test_a_bare_tag_has_only_its_address():
    assert attributes(backend=None, nonce=None) == {"src": "/static/webmcp.js"}


@pytest.mark.parametrize("text", ["\"'><script>&amp;", "' onload='x", '" onload="x'])
def test_text_stays_text(text):
    found = attributes(instructions=text, nonce=text, origin_trial=text)
    assert found == {"src": "/static/webmcp.js", "instructions": text, "nonce": text, "origin-trial": text}


def test_python_values_are_written_as_the_loader_reads_them():
    found = attributes(
        inspector=False, allowed_origins=["https://a.test", "https://b.test"], options={"a": 1}
    )
    assert found["inspector"] == "false"
    assert found["allowed-origins"] == "https://a.test,https://b.test"
    assert json.loads(found["options"]) == {"a": 1}


def test_an_unknown_argument_is_refused():
    with pytest.raises(AuthorError, match=r"no argument threads\. It takes .*thread"):
        attributes(threads="worker")


def test_the_user_is_opaque_and_never_changes():
    assert attributes(user=7)["user"] == attributes(user="7")["user"] == "7dbf17c21c708243e0b9330968318c10"
    assert attributes(user=8)["user"] != attributes(user=7)["user"]
    assert attributes(user=None)["user"] == "anonymous"
    assert "user" not in attributes(user="")


def test_each_renamed_file_has_a_key_of_its_own():
    files = json.loads(attributes(runtime_url="https://cdn.test/{}?signature=a/b".format)["files"])
    paths = [path for path in runtime_paths() if "/" in path and path.endswith((".js", ".bin", ".wasm"))]
    assert [files[path[8:14]] for path in paths] == [f"{path.split('/')[2]}?signature=a/b" for path in paths]


def test_a_file_is_recorded_after_an_edit_and_once_for_all_processes(folder, monkeypatch):
    assert recorded(folder) == ["first"]
    (folder / "tools.py").write_text(TOOLS.format("second"))
    assert recorded(folder) == ["second"]
    records._recordings.clear()
    monkeypatch.delattr(recorder, "record")
    assert recorded(folder) == ["second"]


def test_a_cache_that_cannot_be_written_does_no_harm(folder):
    (folder / "cache").write_text("")
    assert recorded(folder) == ["first"]


def test_an_event_loop_does_not_wait_for_the_records(folder, monkeypatch):
    may_record, record = threading.Event(), recorder.record
    monkeypatch.setattr(recorder, "record", lambda *given: may_record.wait() and record(*given))

    async def render():
        return attributes(folder, python="tools.py")

    assert "records" not in in_thread(lambda: asyncio.run(render()))
    may_record.set()
    assert recorded(folder) == ["first"]


def test_a_broken_file_is_logged_once_and_the_page_is_still_served(folder, caplog):
    (folder / "tools.py").write_text("\n1 / 0")
    assert recorded(folder) == recorded(folder) == []
    [message] = caplog.messages
    assert "tools.py, line 2: ZeroDivisionError" in message


@pytest.mark.parametrize("index", [None, "https://index.test/simple"])
def test_a_file_that_needs_packages_needs_an_index(folder, caplog, index):
    (folder / "tools.py").write_text('# /// script\n# dependencies = ["humanize", "pydantic"]\n# ///\n')
    assert recorded(folder, index=index) == []
    assert ("needs humanize, which" in caplog.text and "index=" in caplog.text) == (not index)


@pytest.mark.parametrize(
    "line",
    ["from pywebmcp.django import Tools", "import pywebmcp.flask", "from pywebmcp import page, fastapi"],
)
def test_a_backend_module_is_refused(folder, line):
    (folder / "tools.py").write_text(line)
    with pytest.raises(AuthorError, match="declares backend tools"):
        attributes(folder, python="tools.py")


def test_each_file_arrives_whole_with_its_type_and_lifetime():
    for path, file in runtime_paths().items():
        status, headers, body = serve(path, "deflate, gzip")
        is_compressed = "Content-Encoding" in headers
        assert (status, gzip.decompress(body) if is_compressed else body) == (200, file.read_bytes())
        assert ("immutable" in headers["Cache-Control"]) == path.startswith("runtime/")
        if path.endswith((".js", "plain.wasm", "probe.wasm")):
            assert is_compressed
            assert headers["Content-Type"] == ("text/javascript" if ".js" in path else "application/wasm")


@pytest.mark.parametrize("accepted", ["", "zstd", "gzip;q=0, zstd"])
def test_gzip_goes_only_to_those_who_accept_it(accepted):
    assert serve("webmcp.js", accepted).body == runtime_paths()["webmcp.js"].read_bytes()


def test_an_unchanged_script_is_not_sent_again():
    assert serve("webmcp.js", "", serve("webmcp.js").headers["ETag"]).status == 304
    assert serve("webmcp.js", "", 'W/"older"').status == 200


@pytest.mark.parametrize("path", ["", "runtime", "../../page.py", "missing.js"])
def test_nothing_else_is_served(path):
    assert serve(path).status == 404
