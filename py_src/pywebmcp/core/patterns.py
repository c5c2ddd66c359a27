"""How schemas' patterns are matched. JSON Schema means ECMAScript's expressions, which a page supplies."""

import re
from collections.abc import Callable

search: Callable[[str, str], object] = re.search
"""Takes a pattern and a text, and gives something true if the pattern is found."""
