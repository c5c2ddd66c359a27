"""`--tools`: the record of what tools files declare."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pydantic
import pytest

from pywebmcp.devtools.builder.recording import process
from pywebmcp.devtools.builder.recording.inside.causes import local_cause
from pywebmcp.devtools.builder.recording.records import content_hash, record
from pywebmcp.devtools.builder.wheels import Wheel
from pywebmcp.devtools.cli import main
from support.wheels import asking_for, make_wheel

HASHES = json.loads((Path(__file__).parent.parent / "cases/hashes.json").read_text("utf-8"))


def declaring(name, description='"A tool."'):
    return f"import pywebmcp\n@pywebmcp.tool(description={description})\ndef {name}(): ...\n"


FIRST = """
import asyncio, js, os, pyodide.http, pyodide.ffi.wrappers
from typing import Literal
from js import document
from pywebmcp import prompt, resource, tool

print('{"type": "recorded"}', end="")
os.write(1, b"noise")
assert "RECORDING_SECRET" not in os.environ
await asyncio.gather(asyncio.sleep(0.001), asyncio.wait_for(asyncio.sleep(0), 60))

@tool
def title(suffix: str = "é"):
    "The title."
    return document.title + suffix

@resource("notes://{kind}")
def notes(kind: Literal["a", "b"]): ...

@prompt
def review(): ...
"""

TOOL = "from pywebmcp import tool\n@tool\n"
NATIVE = asking_for("native") + "import native.linalg\n"

# By name: the source, and the files that its record requires.
RECORDED = {
    "first": (FIRST, []),
    "packaged": (asking_for("helper") + "import helper\n" + declaring("one"), []),
    "second": ("import first\n" + declaring("two", "first.__name__"), ["first"]),
    "third": ("import importlib\nassert importlib.import_module('second').first", ["first", "second"]),
    "borrows": ("import packaged, helper\nassert helper is packaged.helper", ["packaged"]),
    "replaces": (declaring("title"), []),
    "removes": ("import pywebmcp\npywebmcp.remove_tool('two')\n" + declaring("two"), ["first", "second"]),
    "exposes": ("from pywebmcp import page\n@page.expose\ndef leave(): page.navigate('/')", []),
    "computes": (NATIVE + "TABLE = native.arange(3)[1:] * 2\n" + declaring("three"), []),
    "installed": (asking_for("numpy") + "import numpy\nassert numpy.arange(3).sum() == 3", []),
    "hinted": ("import js\ndef on_click(event: js.Event) -> Later: ...", []),
    "probes": ("import socket\ntry: socket.socket().bind(('127.0.0.1', 0))\nexcept OSError: pass", []),
    "scratch": ("import pathlib, sqlite3\npathlib.Path('a').write_text('')\nsqlite3.connect('b')", []),
    "standard": ("import jsonschema, mimetypes, uuid, zoneinfo\nmimetypes.guess_type('a.txt')", []),
    "platform": ("import platform, sys\nassert sys.platform == platform.node() == 'emscripten'", []),
    "json": ("import json\njson.dumps", []),
    "library": ("import json\njson.dumps", []),
}
# By name: the source, the line, and part of the reason.
NOT_RECORDED = {
    "attribute": (declaring("lost") + "import js\njs.document", 5, "uses the page (js.document)"),
    "caught": ("import js\ntry:\n    hasattr(js, 'x')\nexcept BaseException:\n    pass", 3, "(js.x)"),
    "page_call": ("from pywebmcp import page\nawait page.call('x')", 2, "uses the page (page.call)"),
    "page_navigate": ("from pywebmcp import page\npage.navigate('/')", 2, "(page.navigate)"),
    "assigns": ("import js\njs.x = 1", 2, "(js.x)"),
    "truth": ("from js import chrome\nif chrome: pass", 2, "(js.chrome)"),
    "through_file": ("import first\nfirst.document.title", 2, "(js.document)"),
    "fetches": ("from pyodide.http import pyfetch\nawait pyfetch('data.json')", 2, "uses the page"),
    "evaluates": ("from pyodide.code import run_js\nrun_js('1')", 2, "(pyodide.code.run_js)"),
    "api": ("import pyodide_js\npyodide_js.FS", 2, "(pyodide_js.FS)"),
    "blocks": ("import asyncio\nasyncio.run(asyncio.sleep(0))", 2, "Use `await`"),
    "bad_name": (declaring("größe"), 2, "needs a name"),
    "refused": (declaring("fine") + "@pywebmcp.tool\ndef f(*a): ...\npass", 4, "*a cannot be filled"),
    "task": ("import asyncio\nasyncio.create_task(asyncio.sleep(0))\npass", 2, "timer running"),
    "timer": ("import asyncio\nasyncio.get_event_loop().call_later(60, print)\npass", 2, "timer running"),
    "located": ("\n" + declaring("here", "__file__"), 3, "__file__"),
    "package_uses_page": (asking_for("probe") + "import probe", 4, "uses the page (js.x)"),
    "same_package": (asking_for("probe") + "import probe", 4, "uses the page (js.x)"),
    "folder": ("import os\n" + declaring("there", "os.getcwd()"), None, "a folder"),
    "thread": ("import threading\nthreading.Thread().start()", 2, "starts a thread"),
    "waits": ("import asyncio\nawait asyncio.Future()", 2, "never happens"),
    "native_text": (NATIVE + declaring("f", "f'{native.pi}'"), 6, "needs the real native"),
    "native_hint": (
        NATIVE + TOOL + "def f(a: native.Array): ...",
        6,
        "real native",
    ),
    "native_result": (
        NATIVE + TOOL + "def f() -> native.Array: ...",
        6,
        "real native",
    ),
    "native_default": (
        NATIVE + TOOL + "def f(a=native.pi): ...",
        6,
        "real native",
    ),
    "native_base": (NATIVE + "class Mine(native.Array): ...", 5, "only in a browser"),
    "dependent": ("try:\n    import attribute\nexcept ImportError:\n    pass", 2, "depends on attribute.py"),
}
# The same for files that would fail in a page too.
FAILED = {
    "fails": ("import pywebmcp\npywebmcp.remove_tool('one')\n1 / 0", 3, "ZeroDivisionError"),
    "beside": (
        "import pathlib\nopen(pathlib.Path(__file__).parent / 'data.csv')",
        2,
        "'data.csv'\n  A tools file's __file__ is a URL",
    ),
    "syntax": ("\ndef", 2, "SyntaxError"),
    "unclosed": ("\nprint(f'{1}', 't'", 2, "SyntaxError"),
    "lazy": ("lazy import json", 1, "SyntaxError"),
    "exits": ("\nraise SystemExit", 2, "SystemExit"),
    "interrupts": ("\nraise KeyboardInterrupt", 2, "KeyboardInterrupt"),
    "undeclared": ("import helper", 1, "No module named 'helper'"),
    "only_here": ("import pytest", 1, "No module named 'pytest'"),
    "undefined": ("count: int = missing", 1, "NameError"),
    "misspelt": ("import pywebmcp\npywebmcp.tool(nme='a')(print)", 2, "nme"),
}
# The page's Python runs these, whether or not this one does.
NEWER = {
    "alias": "type Pair = tuple[int, int]",
    "generic": "def first[T = int](items: list[T]) -> T: ...",
    "quotes": 'print(f"{ {"a": 1}["a"] }")',
    "backslash": "print(f\"{'\\n'.join('ab')}\")",
    "template": 'text = t"{1}"',
    "excepts": "try: pass\nexcept KeyError, OSError: pass",
    "forward": "class Node:\n    def parent(self) -> Node: ...",
    "imports": "from typing import TypeIs",
    "module": "import annotationlib",
    "function": "import itertools\nitertools.batched",
    "keyword": "map(max, [], [], strict=True)",
}
# As NOT_RECORDED, for files that reach outside the process. The test's folder and address are filled in.
CONFINED = {
    "shell": ("import os\nos.system('touch {folder}/touched')", 2, "runs a program"),
    "connects": ("import socket\nsocket.socket().connect({address})", 2, "socket"),
    "child": ("import subprocess\nsubprocess.run(['touch', '{folder}/touched'])", 2, "runs a program"),
    "reads": ("open('{folder}/helper-1.0-py3-none-any.whl')", 1, "only its working folder"),
    "lists": ("import os\nos.listdir('{folder}')", 2, "only its working folder"),
    "database": ("import sqlite3\nsqlite3.connect('{folder}/touched')", 2, "only its working folder"),
    "writes": ("open('{folder}/touched', 'w')", 1, "only its working folder"),
}
PROBE = "import js\ntry:\n    js.x\nexcept BaseException:\n    pass"


def run(sources, wheels):
    contents = {Path(f"{name}.py"): source.encode() for name, source in sources.items()}
    return dict(zip(sources, process.run_files(contents, wheels), strict=True))


@pytest.mark.parametrize("case", HASHES)
def test_the_content_hash(case):
    assert content_hash(case["text"].encode()) == case["hash"]


@pytest.fixture(scope="module")
def outside(tmp_path_factory):
    """A folder and a listening socket, which no file may reach."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield tmp_path_factory.mktemp("outside"), server


@pytest.fixture(scope="module")
def outcomes(bundle, outside):
    """The outcome of each file by its name, from one interpreter."""
    folder, server = outside
    sources = {name: case[0] for name, case in (RECORDED | NOT_RECORDED | FAILED).items()} | NEWER
    for name, (source, *_) in CONFINED.items():
        sources[name] = source.format(folder=folder, address=server.getsockname())
    sources["last"] = "import pywebmcp\npywebmcp.remove_tool('one')"
    wheels = {"helper": make_wheel(folder, "helper"), "probe": make_wheel(folder, "probe", source=PROBE)}
    for name in ("native", "numpy"):
        wheels[name] = make_wheel(folder, name, tag="cp314-cp314-pyemscripten_2026_0_wasm32")
        with zipfile.ZipFile(wheels[name], "a") as wheel:
            wheel.writestr(f"_{name}.cpython-314-wasm32-emscripten.so", "")
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("RECORDING_SECRET", "1")
        return run(sources, {name: [Wheel.read(path)] for name, path in wheels.items()})


@pytest.mark.parametrize("name", RECORDED)
def test_a_record_requires_the_files_that_its_file_uses(outcomes, name):
    _, requires = RECORDED[name]
    assert outcomes[name].get("requires") == [list(outcomes).index(each) for each in requires], outcomes[name]


@pytest.mark.parametrize("name", NOT_RECORDED | CONFINED | FAILED)
def test_a_file_that_is_not_recorded_has_a_reason_and_a_line(outcomes, name):
    _, line, reason = (NOT_RECORDED | CONFINED | FAILED)[name]
    assert outcomes[name]["type"] == ("failed" if name in FAILED else "not_recorded"), outcomes[name]
    assert reason in outcomes[name].get("reason", "")
    assert outcomes[name]["line"] == line


@pytest.mark.parametrize("name", NEWER)
def test_what_needs_the_pages_python_is_no_failure(outcomes, name):
    assert outcomes[name]["type"] == "recorded" or "the page runs Pyodide's 3.14" in outcomes[name]["reason"]


def test_a_file_reaches_neither_the_machines_files_nor_its_network(outcomes, outside):
    folder, server = outside
    assert not (folder / "touched").exists()
    with pytest.raises(BlockingIOError):
        server.accept()


def test_a_record_has_its_files_declarations(outcomes):
    declared = outcomes["first"]["declared"]
    assert [(each["kind"], each["key"], each["completes"]) for each in declared] == [
        ("tool", "title", False),
        ("resource", "notes://{kind}", True),
        ("prompt", "review", True),
    ]
    assert json.loads(declared[0]["json"])["inputSchema"]["properties"]["suffix"]["default"] == "é"


def test_a_record_lists_what_its_file_replaces(outcomes):
    assert outcomes["replaces"]["removed"] == [{"kind": "tool", "key": "title"}]


def test_what_a_file_that_is_not_recorded_declared_or_removed_is_undone(outcomes):
    assert outcomes["last"] == {
        "type": "recorded",
        "requires": [list(outcomes).index("packaged")],
        "removed": [{"kind": "tool", "key": "one"}],
        "declared": [],
        "instructions": [],
    }


def test_a_file_that_never_ends_is_stopped(bundle, monkeypatch):
    monkeypatch.setattr(process, "TIME_LIMIT_SECONDS", 1)
    outcome = run({"loops": "x = 1\nwhile True: pass\nx = 2"}, {})["loops"]
    assert outcome["line"] == 2
    assert "did not finish" in outcome["reason"]


def test_the_build_goes_on_after_files_that_end_the_interpreter(bundle, tmp_path, monkeypatch, capsys):
    sources = {
        "base.py": declaring("one"),
        "dies.py": "import os\nos._exit(0)",
        "top.py": "import base\r\n" + declaring("two"),
        "needs.py": "import dies",
    }
    monkeypatch.chdir(tmp_path)
    for name, source in sources.items():
        Path(name).write_bytes(source.encode())
    assert main(["build", "out", "--tools", ",".join(sources)]) == 0

    printed = capsys.readouterr().err
    assert "Recorded base.py: tool one\n" in printed
    assert "did not record dies.py: its top level ended the interpreter." in printed
    assert "Recorded top.py: tool two\n" in printed
    assert "did not record needs.py, line 1: it depends on dies.py" in printed
    assert "Every visitor whose browser has WebMCP will download Python" in printed
    [records] = Path("out").glob("runtime/*/records.js")
    assert f'"requires":["{content_hash(sources["base.py"].encode())}"]' in records.read_text()
    assert records.relative_to("out").as_posix() in Path("out/webmcp.js").read_text()


def test_recording_is_silent_and_needs_no_working_folder(bundle, tmp_path, monkeypatch, capfd):
    (tmp_path / "tools.py").write_text("print('noise')\n" + declaring("one"))
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path / "gone")
    (tmp_path / "gone").rmdir()
    [found] = record([tmp_path / "tools.py"], {})
    assert [each["key"] for each in found["declared"]] == ["one"]
    assert capfd.readouterr() == ("", "")


def test_a_killed_build_leaves_no_process_and_no_file(bundle, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    # The file holds a pipe open, which ends only when its process does.
    (tmp_path / "tools.py").write_text(
        "import os\nos.mkfifo('alive')\npipe = os.open('alive', os.O_WRONLY)\nwhile True: pass"
    )
    code = "from pywebmcp.devtools.cli import main; main(['build', 'out', '--tools', 'tools.py'])"
    options = {"cwd": tmp_path, "env": os.environ | {"TMPDIR": str(scratch)}, "start_new_session": True}
    with subprocess.Popen([sys.executable, "-c", code], **options) as build:
        while not (pipes := list(scratch.glob("*/alive"))):
            assert build.poll() is None
            time.sleep(0.02)
        with pipes[0].open() as pipe:
            os.killpg(build.pid, signal.SIGKILL)
            pipe.read()
    assert {path.name for path in tmp_path.rglob("*")} == {"scratch", "tools.py"}


def test_another_pydantic_than_the_pages_is_no_failure():
    error = ImportError("cannot import name 'Later'", name="pydantic")
    assert "the page has 2.99" in local_cause(error, "", [], "2.99")
    assert not local_cause(error, "", [], pydantic.VERSION)


def test_a_file_that_raises_fails_the_build(bundle, tmp_path, capsys):
    (tmp_path / "tools.py").write_text("\n1 / 0")
    assert main(["build", str(tmp_path / "out"), "--tools", str(tmp_path / "tools.py")]) == 1
    assert f"{tmp_path / 'tools.py'}, line 2: ZeroDivisionError" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_bundle_without_tools_has_no_records(bundle):
    assert not list(bundle.glob("runtime/*/records.js"))
