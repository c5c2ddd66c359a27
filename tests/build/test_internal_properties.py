"""The build renames some properties, which is safe only while the bundle alone uses them."""

import re

from runtime_build.scripts import INTERNAL_PROPERTIES
from runtime_build.sources import LOADER


def found(pattern, paths):
    words = {word for path in paths for word in re.findall(pattern, path.read_text("utf-8"), re.MULTILINE)}
    assert words
    return words & set(INTERNAL_PROPERTIES)


def test_none_is_in_the_public_api_or_a_message_to_python_or_another_frame():
    declarations = [LOADER / name for name in ("webmcp.d.ts", "protocol.d.ts", "sharing/messages.d.ts")]
    assert found(r"(\w+)\??[:(]", declarations) == set()


def test_python_reads_none():
    assert found(r"[.\"](\w+)\b(?! )", (LOADER.parent / "py_src/pywebmcp/browser").rglob("*.py")) == set()


def test_no_script_has_one_as_a_string_which_would_not_be_renamed():
    assert found(r"(?<!LoaderApi\[)\"(\w+)\"", LOADER.rglob("*.js")) == set()
