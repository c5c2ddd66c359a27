"""`pywebmcp demo DIR` prints the syntax errors of tools files."""

import os
from urllib.request import urlopen

from pywebmcp.devtools.builder.files import write_tree
from pywebmcp.devtools.builder.syntax import syntax_error
from pywebmcp.devtools.demo.tools_watcher import ToolsWatcher
from support.commands import demo

NOT_UTF_8 = b"\n\n'\xff'"


def test_the_command_prints_an_error_at_the_start_and_after_an_edit(bundle, tmp_path):
    page = b'<script src="/webmcp/webmcp.js" data-webmcp-python="tools.py"></script>'
    write_tree(tmp_path, {"index.html": page, "tools.py": b"\ndef add(:\n", "loaded.py": NOT_UTF_8})
    reader, writer = os.pipe()
    with open(reader) as terminal, demo(tmp_path, stderr=writer) as url:
        os.close(writer)

        def read_until(text):
            output = ""
            while text not in output:
                line = terminal.readline()
                assert line, output
                output += line
            return output

        assert 'tools.py", line 2\n    def add(:\n' in read_until("SyntaxError")
        (tmp_path / "tools.py").write_text("await something\n")
        read_until("tools.py compiles again")
        (tmp_path / "tools.py").write_bytes(NOT_UTF_8)
        read_until("tools.py, line 3: this is not UTF-8")
        urlopen(f"{url}loaded.py").close()
        read_until("loaded.py, line 3")


def test_files_in_the_option_and_in_any_page_are_reported_once(tmp_path, capsys):
    named = ["option.py", "site/top.py", "site/sub/my tools.py", "site/lib/based.py"]
    write_tree(tmp_path, dict.fromkeys([*named, "site/unused.py"], NOT_UTF_8))
    pages = {
        "sub/a.html": b'<script data-webmcp-python="/top.py,\n my%20tools.py?v=2, //cdn/unused.py, gone.py">',
        "b.htm": b'<base href="/lib/"><script data-webmcp-python="based.py, ../top.py"></script>',
    }
    write_tree(tmp_path / "site", pages)
    watcher = ToolsWatcher(tmp_path / "site", [tmp_path / "option.py"])
    watcher.check()
    watcher.check()
    reported = [line.partition(",")[0] for line in capsys.readouterr().err.splitlines()]
    assert sorted(reported) == sorted(f"pywebmcp: {tmp_path / name}" for name in named)


def test_syntax_that_only_the_pages_python_has_is_no_error(tmp_path):
    (tmp_path / "tools.py").write_text("type Text = str\ngreeting = t'{Text}'\n")
    assert syntax_error(tmp_path / "tools.py") is None


def test_only_public_files_that_a_page_names_and_that_compile_are_built(tmp_path):
    files = ["option.py", "outside.py", "site/b.py", "site/a.py", "site/.hidden.py", "site/loaded.py"]
    write_tree(tmp_path, {**dict.fromkeys(files, b""), "site/broken.py": NOT_UTF_8})
    names = "b.py, a.py, broken.py, gone.py, .hidden.py, ../outside.py, %2E%2E/outside.py"
    (tmp_path / "site/index.html").write_text(f'<script data-webmcp-python="{names}"></script>')
    watcher = ToolsWatcher(tmp_path / "site", [tmp_path / "option.py"])
    watcher.add_served(tmp_path / "site/loaded.py")
    assert watcher.tools_files() == [tmp_path / name for name in ("option.py", "site/b.py", "site/a.py")]
