"""Matches URIs against templates.

`{name}` stops at a slash, `{+name}` and `{name*}` do not, and `{?a,b}` is a query.
"""

import re
from urllib.parse import parse_qsl, unquote

_EXPRESSION = re.compile(r"\{([^{}]+)\}")


class Template:
    def __init__(self, text: str) -> None:
        pieces = _EXPRESSION.split(text)
        self._head = pieces[0]
        self._query: list[str] = []
        self._steps: list[tuple[str, bool, str]] = []
        """Each variable's name, whether it spans slashes, and the text after it."""
        for expression, after in zip(pieces[1::2], pieces[2::2], strict=True):
            if expression[0] in "?&":
                self._query += expression[1:].split(",")
            else:
                spans = expression[0] == "+" or expression[-1] == "*"
                self._steps.append((expression.strip("+* "), spans, after))

    @property
    def has_variables(self) -> bool:
        return bool(self._steps or self._query)

    def match(self, uri: str) -> dict[str, str] | None:
        """Give the decoded values of the variables, if the URI fits.

        A variable ends where the text after it first appears. Nothing is tried twice, so no URI is slow.
        """
        values = {}
        if self._query:
            uri, _, query = uri.partition("?")
            values = {name: value for name, value in parse_qsl(query) if name in self._query}
        if not uri.startswith(self._head):
            return None
        start = len(self._head)
        for index, (name, spans, after) in enumerate(self._steps, 1):
            end = len(uri) - len(after) if index == len(self._steps) else uri.find(after, start + 1)
            if end <= start or not uri.startswith(after, end) or ("/" in uri[start:end] and not spans):
                return None
            values[name] = unquote(uri[start:end])
            start = end + len(after)
        return values if start == len(uri) else None
