"""The demo's bundle follows edits, and outlives broken ones."""

import queue
import threading

from pywebmcp.devtools.builder import rebuilding
from pywebmcp.devtools.builder.files import write_tree
from pywebmcp.devtools.builder.finder import Finder
from pywebmcp.devtools.builder.rebuilding import Rebuilder
from support.wheels import asking_for, make_wheel

PROJECT = b'[project]\nname = "my-shop"\nversion = "1"\n'


def test_a_broken_edit_of_a_package_keeps_the_last_bundle(index, tmp_path, capsys):
    write_tree(tmp_path, {"p/pyproject.toml": PROJECT, "p/my_shop.py": b""})
    rebuilder = Rebuilder(list, [tmp_path / "p"], Finder())
    first = dict(rebuilder.bundle.files)
    write_tree(tmp_path, {"p/pyproject.toml": b"["})
    rebuilder.refresh()
    assert "is not valid TOML" in capsys.readouterr().err
    assert rebuilder.bundle.files == first
    write_tree(tmp_path, {"p/pyproject.toml": PROJECT, "p/my_shop.py": b"EDITED = True"})
    rebuilder.refresh()
    assert rebuilder.bundle.files["webmcp.js"] != first["webmcp.js"]
    assert rebuilder.bundle.files.keys() > first.keys()


def test_a_file_that_cannot_be_built_or_raises_is_reported_and_served(index, tmp_path, capsys):
    tools = tmp_path / "tools.py"
    tools.write_text(asking_for("late") + "1 / 0\n")
    rebuilder = Rebuilder(lambda: [tools], [], Finder())
    assert "late" in capsys.readouterr().err
    assert "webmcp.js" in rebuilder.bundle.files

    wheel = make_wheel(index, "late")
    rebuilder.refresh()
    assert "ZeroDivisionError" in capsys.readouterr().err
    assert rebuilder.bundle.find(wheel.name)


def test_a_page_does_not_wait_for_an_edited_file_to_be_recorded(bundle, tmp_path, monkeypatch):
    tools = tmp_path / "tools.py"
    tools.write_text("")
    rebuilder = Rebuilder(lambda: [tools], [], Finder())
    has_page, recorded = threading.Event(), queue.Queue()

    def record_after_the_page(files, *_):
        has_page.wait()
        recorded.put(files)
        return []

    monkeypatch.setattr(rebuilding, "record", record_after_the_page)
    tools.write_text("EDITED = True")
    rebuilder.refresh()
    has_page.set()
    assert recorded.get(timeout=60) == [tools]
