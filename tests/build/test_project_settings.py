"""`[tool.pywebmcp]`, and what a build prints."""

import pytest

from pywebmcp.devtools.builder.files import write_tree
from pywebmcp.devtools.cli import main
from pywebmcp.devtools.demo import server

PROJECT = {
    "pyproject.toml": b"""[tool.pywebmcp]
        out = "site/webmcp"
        tools = ["site/a b.py"]
        packages = ["rules.py"]""",
    "site/a b.py": b"import rules",
    "site/py/more.py": b"",
    "rules.py": b"",
}


def test_options_add_to_the_table_from_any_folder_of_the_project(bundle, tmp_path, monkeypatch, capsys):
    write_tree(tmp_path, PROJECT)
    monkeypatch.chdir(tmp_path / "site/py")
    assert main(["build", "--tools", f"{tmp_path}/site/a b.py,more.py"]) == 0
    assert list(tmp_path.glob("site/webmcp/runtime/*/rules-*.whl"))
    printed = capsys.readouterr().out
    assert "Wrote ../webmcp/webmcp.js" in printed
    assert '<script src="/webmcp/webmcp.js" data-webmcp-python="/a%20b.py, /py/more.py"></script>' in printed
    assert ".whl" not in printed


def test_the_demo_serves_the_site_that_the_table_describes(bundle, tmp_path, monkeypatch):
    write_tree(tmp_path, PROJECT)
    monkeypatch.chdir(tmp_path)
    served, listen = [], server.listen
    monkeypatch.setattr(server, "listen", lambda *given: served.extend(given) or listen(*given))
    monkeypatch.setattr(server.Server, "serve_forever", lambda _: None)
    assert main(["demo", "--port", "0"]) == 0
    assert served[0].resolve() == tmp_path / "site"
    assert any("/rules-" in name for name in served[1].files)


@pytest.mark.parametrize("command", ["build", "demo"])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[tool]\npywebmcp = 1", "must be a table"),
        ("[[tool.pywebmcp]]", "must be a table"),
        ("[tool.pywebmcp]\npackage = []", 'unknown key "package". Its keys are out, tools and packages'),
        ("[tool.pywebmcp]\ntools = 'a.py'", "has tools = 'a.py'. Write it like tools = ['site/tools.py']"),
        ("[tool.pywebmcp]\npackages = [1]", "Write it like packages = ["),
        ("[tool.pywebmcp]\nout = ['a']", "Write it like out = 'site/webmcp'"),
        ("[tool.pywebmcp]\nout = ''", "Write it like out = 'site/webmcp'"),
        ("[tool.pywebmcp]\ntools = ['gone.py']", "has gone.py in tools, which does not exist"),
        ("[tool.pywebmcp", "is not valid TOML"),
    ],
)
def test_a_mistyped_table_is_an_error(command, text, message, tmp_path, monkeypatch, capsys):
    (tmp_path / "pyproject.toml").write_text(text)
    monkeypatch.chdir(tmp_path)
    assert main([command]) == 1
    error = capsys.readouterr().err
    assert message in error
    assert str(tmp_path / "pyproject.toml") in error
