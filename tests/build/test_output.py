"""What `pywebmcp build` writes, and what it leaves alone."""

import re
import subprocess

import pytest

from pywebmcp.devtools.builder.assemble import assemble
from pywebmcp.devtools.builder.errors import BuildError
from pywebmcp.devtools.builder.files import digest, read_tree
from pywebmcp.devtools.builder.output import Bundle
from pywebmcp.devtools.builder.runtime import STATIC, site_declaration
from pywebmcp.devtools.builder.wheels import Wheel
from pywebmcp.devtools.cli import main
from pywebmcp.tool_host.packages import package_name


def small_bundle(version):
    bundle = Bundle()
    bundle.add_entry("webmcp.js", bundle.add("boot.js", version).encode() + b"\n")
    return bundle


def test_every_file_except_the_entry_scripts_is_named_by_its_hash(bundle):
    files = read_tree(bundle)
    hashed = {name for name, content in files.items() if f"/{digest(content)}/" in name}
    scripts = {"webmcp.js", "webmcp.mjs", "webmcp.module.js"}
    assert set(files) - hashed == scripts | {"webmcp.d.ts", "webmcp.d.mts", "webmcp.module.d.ts"}


def test_the_command_writes_the_same_bundle_again_beside_other_files(bundle, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dist").mkdir()
    (tmp_path / "dist/index.html").write_bytes(b"mine")
    assert main(["build"]) == 0
    assert read_tree(tmp_path / "dist") == {**read_tree(bundle), "index.html": b"mine"}


def test_the_bundle_carries_the_licences(bundle):
    [path] = bundle.glob("runtime/*/LICENSES.txt")
    text = path.read_text()
    assert "Mozilla Public License Version 2.0" in text
    assert "PYTHON SOFTWARE FOUNDATION LICENSE" in text
    packages = set(re.findall(r"(?m)^(\w+)-.*\.whl: ", text))
    assert packages >= {"pywebmcp", "attrs", "jsonschema", "micropip", "pydantic", "pydantic_core"}


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_new_build_replaces_the_entry_and_keeps_what_open_pages_need(tmp_path, line_end):
    old, new = small_bundle(b"old"), small_bundle(b"new")
    old.write(tmp_path)
    (tmp_path / "webmcp.js").write_bytes(old.files["webmcp.js"].replace(b"\n", line_end))
    new.write(tmp_path)
    assert read_tree(tmp_path) == old.files | new.files


def test_a_bundle_that_git_converted_still_works_and_can_be_rebuilt(bundle, tmp_path, visit):
    git = ["git", "-C", tmp_path, "-c", "core.autocrlf=true", "-c", "core.safecrlf=false"]
    git += ["-c", "core.looseCompression=0"]
    built = Bundle()
    built.files = read_tree(bundle)
    built.write(tmp_path / "webmcp")
    for arguments in (["init"], ["add", "."], ["checkout-index", "--all", "--prefix=clone/"]):
        subprocess.run([*git, *arguments], check=True, capture_output=True)
    folder = tmp_path / "clone/webmcp"
    checked_out = read_tree(folder)
    assert checked_out[built.find("boot.js")].endswith(b"\r\n")

    visit.site.bundle = folder
    visit.open()
    assert (
        visit.run("await WebMCP.runPython(given); return window.answer", "import js; js.answer = 6 * 7") == 42
    )

    built.write(folder)
    assert read_tree(folder) == checked_out
    later = small_bundle(b"later")
    later.write(folder)
    assert read_tree(folder) == checked_out | later.files


def test_a_binary_file_whose_line_endings_changed_is_restored(tmp_path):
    bundle = Bundle()
    path = bundle.add("start.bin", b"\0a\nb\r\n")
    bundle.write(tmp_path)
    (tmp_path / path).write_bytes(b"\0a\r\nb\r\n")
    bundle.write(tmp_path)
    assert read_tree(tmp_path) == bundle.files


@pytest.mark.parametrize("content", [b"", b"mine", b"edited\n" + small_bundle(b"old").files["webmcp.js"]])
def test_a_file_that_it_did_not_write_stops_the_build_before_any_change(tmp_path, content):
    (tmp_path / "webmcp.js").write_bytes(content)
    with pytest.raises(BuildError, match=r"webmcp\.js is in the way"):
        small_bundle(b"new").write(tmp_path)
    assert read_tree(tmp_path) == {"webmcp.js": content}


def test_a_second_tools_file_is_not_mistaken_for_the_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["build", "--tools", "a.py", "b.py"]) == 1
    assert "OUT must be a folder, not b.py" in capsys.readouterr().err


def test_two_sites_differ_only_in_their_own_files_and_one_statement(bundle, tmp_path):
    (tmp_path / "tools.py").write_text("import pywebmcp\npywebmcp.tool('one')(lambda: 1)")
    (tmp_path / "shop.py").write_text("")
    built = assemble([tmp_path / "tools.py"], [tmp_path / "shop.py"])
    plain = read_tree(bundle)
    assert plain == read_tree(STATIC)
    added = {name.rpartition("/")[2] for name in built.files.keys() - plain.keys()}
    assert added == {"records.js", "packages.json", "shop-0-py3-none-any.whl"}
    changed = {name for name in plain if built.files[name] != plain[name]}
    assert changed == {"webmcp.js", "webmcp.mjs", "webmcp.module.js"}
    site = site_declaration({"packages": built.find("packages.json"), "records": built.find("records.js")})
    for name in changed:
        restored = built.files[name].replace(site, site_declaration({}))
        assert restored.rpartition(b"// pywebmcp")[0] == plain[name].rpartition(b"// pywebmcp")[0]


def test_the_wheel_for_a_page_has_only_what_runs_in_one(bundle):
    wheel = Wheel.read(next(bundle.glob("runtime/*/pywebmcp-*.whl")))
    assert {package_name(text) for text in wheel.requires} == {"jsonschema", "pydantic"}
    assert not [name for name in wheel.files() if re.search("/(devtools|static|loader)/", name)]
