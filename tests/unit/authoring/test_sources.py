"""Reading a tools file and its dependencies."""

import pytest

from pywebmcp.authoring import sources
from pywebmcp.core.errors import AuthorError

BLOCK = '# /// script\n# dependencies = [\n#   "humanize>=4", "PyWebMCP[a]", "pywebmcp-x",\n# ]\n#\n# ///\n'


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\n"), ("utf-8", "\r\n"), ("utf-8-sig", "\r")]
)
def test_a_file_reads_the_same_however_it_was_saved(encoding, newline):
    source = BLOCK + "name = 'é'"
    assert sources.decode(source.replace("\n", newline).encode(encoding), "t.py") == source


@pytest.mark.parametrize(("encoding", "line"), [("utf-16", 1), ("cp1252", 4)])
def test_another_encoding_is_named_as_the_cause(encoding, line):
    with pytest.raises(AuthorError, match=rf"^t\.py, line {line}: this is not UTF-8 text"):
        sources.decode("a = 1\n\n\nb = 'é'\n".encode(encoding), "t.py")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (f'"""Tools."""\n{BLOCK}# A comment.\n', ["humanize>=4", "pywebmcp-x"]),
        (BLOCK.replace("\n", " \n"), ["humanize>=4", "pywebmcp-x"]),
        ("# /// script\n# requires-python = '>=3.11'\n# ///", []),
        ("import json\n", []),
    ],
)
def test_dependencies_come_from_the_script_block(source, expected):
    assert sources.requirements(source, "t.py") == expected


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\n# /// script\n# dependencies = []\n", "line 2: .* is not closed"),
        ("\n# /// script\n# dependencies = [humanize]\n# ///\n", "not valid TOML: .*line 3"),
        ("# /// script\n# dependencies = 'humanize'\n# ///\n", "needs a list of strings"),
        (BLOCK + "\n" + BLOCK, "line 8: .* is not the file's first"),
    ],
)
def test_a_block_that_cannot_be_read_is_explained(source, message):
    with pytest.raises(AuthorError, match=message):
        sources.requirements(source, "t.py")
