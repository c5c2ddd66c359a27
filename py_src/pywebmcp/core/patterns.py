"""How a schema's patterns are matched. JSON Schema means ECMAScript's regular expressions, as a page has."""

from collections.abc import Callable

Search = Callable[[str, str], object]
"""Takes a pattern and a text, and returns a true value if the pattern is found, as `re.search` does."""
