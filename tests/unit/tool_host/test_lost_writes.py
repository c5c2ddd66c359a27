"""Which writes get the warning. tests/browser/tool_host/test_error_reports.py has it in a page."""

import _sqlite3
import builtins
import io
import os
import pickle
import shutil
import sqlite3
import tempfile
from pathlib import Path

import pytest

from pywebmcp.core import current
from pywebmcp.tool_host import lost_writes


class Page:
    pass


@pytest.fixture
def warnings_of(tmp_path, monkeypatch):
    """Runs source for a request of a page, and returns the paths that were warned of."""
    monkeypatch.chdir(tmp_path)
    for folder in ("scratch", ".cache"):
        Path(folder).mkdir()
    for name in ("old", "scratch/old"):
        Path(name).touch()
    monkeypatch.setattr(lost_writes, "SCRATCH_FOLDERS", (f"{tmp_path}/scratch/",))
    for name, modules in {
        "open": (builtins, io, os),
        "rename": (os,),
        "replace": (os,),
        "connect": (_sqlite3, sqlite3, sqlite3.dbapi2),
    }.items():
        for module in modules:
            monkeypatch.setattr(module, name, getattr(module, name))
    lost_writes.install()

    def run(source, page=None, request_id=1, module="tools"):
        paths = []
        monkeypatch.setattr(lost_writes.log, "warning", lambda _, path: paths.append(os.path.relpath(path)))
        names = {each.__name__: each for each in (os, pickle, shutil, sqlite3, tempfile, Path)}
        with current.using(current.Scope(page or Page(), None, request_id)):
            exec(source, {"__name__": module, **names})
        return paths

    return run


@pytest.mark.parametrize(
    "source",
    [
        "open('new', 'w').close()",
        "open(file=b'new', mode='ab').close()",
        "Path('scratch/../new').write_text('')",
        "Path('new').touch()",
        "shutil.copy('old', 'new')",
        "import pandas; pandas.DataFrame({'a': [1]}).to_csv('new')",
        "Path('scratch/old').replace('new')",
        "shutil.move('scratch/old', 'new')",
        "sqlite3.connect(Path('new')).close()",
        "sqlite3.dbapi2.connect('file:new?mode=rwc', uri=True).close()",
        "class Files: opener = open\nFiles().opener('new', 'x').close()",
    ],
)
def test_a_write_is_warned_of(warnings_of, source):
    assert warnings_of(source) == ["new"]


@pytest.mark.parametrize(
    "source",
    [
        "Path('old').read_bytes()",
        "os.close(os.open('old', os.O_RDONLY))",
        "tempfile.NamedTemporaryFile(dir='scratch').close()",
        "open(tempfile.mkstemp(dir='scratch')[0], 'w').close()",
        "Path('.cache/fonts').touch()",
        "sqlite3.connect(':memory:').close(); sqlite3.connect('').close()",
        "sqlite3.connect('file:old?mode=ro', uri=True).close()",
        "try: open('missing/new', 'w')\nexcept OSError: pass",
        "assert pickle.loads(pickle.dumps(open)) is open",
    ],
)
def test_reads_scratch_files_and_failed_writes_are_not(warnings_of, source):
    assert warnings_of(source) == []


def test_each_page_is_warned_once_and_only_of_its_tools_files(warnings_of):
    page, source = Page(), "Path('new').write_text('')"
    assert warnings_of(source, page, request_id=None) == []
    assert warnings_of(source, page, module="micropip.wheelinfo") == []
    assert [warnings_of(source, each) for each in (page, page, Page())] == [["new"], [], ["new"]]
