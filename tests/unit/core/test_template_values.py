"""Values of a template's variables that would leave the path that they are put into."""

from itertools import product

import pytest
from mcp.server.mcpserver.resources.templates import ResourceSecurity

from pywebmcp.core.errors import InvalidArguments
from pywebmcp.core.templates import check_values


def is_refused(value, **options):
    try:
        check_values({"name": value}, **options)
    except InvalidArguments:
        return True
    return False


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"exempt_params": {"name"}},
        {"reject_path_traversal": False},
        {"reject_absolute_paths": False},
        {"reject_null_bytes": False},
    ],
)
def test_paths_are_judged_as_the_official_sdk_judges_them(options):
    pieces = ["", "..", ".", "/", "\\", "a", "C:", "a\0a"]
    for value in map("".join, product(pieces, repeat=4)):
        assert is_refused(value, **options) == bool(ResourceSecurity(**options).validate({"name": value})), (
            value
        )


@pytest.mark.parametrize("value", ["%2e%2E/keys", "..%2Fkeys", ".\t./keys", "..?a", "..#a", ".. ", " //host"])
def test_what_leaves_the_folder_only_in_a_url_is_refused_too(value):
    assert is_refused(value)


@pytest.mark.parametrize("value", ["v1..v2", "a/../b", "...", "100%", "why?", "https://example.com/a"])
def test_ordinary_values_pass(value):
    assert not is_refused(value)
