"""The type of the function that matches patterns. In a page it uses `RegExp`, as JSON Schema specifies."""

from collections.abc import Callable

Search = Callable[[str, str], object]
"""Takes a pattern and a string, and returns a true value if the pattern is found, as `re.search` does."""
