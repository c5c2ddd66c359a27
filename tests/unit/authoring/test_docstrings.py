import inspect

import pytest

from pywebmcp.authoring.docstrings import parse

STYLES = {
    "google": """Find it.

    Args:
        query (str): What to find, such as
            this: or that.
        limit: How many.
    """,
    "level": """Find it.

    Arguments:
    query: What to find, such as this: or that.
    limit: How many.
    """,
    "markdown": """Find it.

    Parameters:
    - `query`: What to find, such as this: or that.
    - limit (int, optional) - How many.
    """,
    "numpy": """Find it.

    Parameters
    ----------
    query : str
        What to find, such as
        this: or that.
    limit : int, optional
        How many.
    """,
    "sphinx": """Find it.

    :param str query: What to find, such as
        this: or that.
    :param limit: How many.
    :type limit: int
    """,
}


@pytest.mark.parametrize("style", STYLES)
def test_the_argument_section_leaves_the_description_and_describes_the_parameters(style):
    assert parse(inspect.cleandoc(STYLES[style])) == (
        "Find it.",
        {"query": "What to find, such as this: or that.", "limit": "How many."},
    )


@pytest.mark.parametrize(
    ("section", "rest"),
    [
        ("Args:\n    a: One.", "Returns:\n    The sum."),
        ("Args:\na: One.", "Returns:\n    The sum."),
        ("Args:\na: One.", "Returns: the sum."),
        ("Args:\n    a: One.", "Use it for: sums."),
        ("Parameters\n---\na\n    One.", "Returns\n---\nint"),
    ],
)
def test_what_follows_the_section_stays_in_the_description(section, rest):
    assert parse(f"Add.\n\n{section}\n\n{rest}") == (f"Add.\n\n{rest}", {"a": "One."})
