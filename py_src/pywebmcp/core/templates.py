"""Parses URI templates (RFC 6570) and matches URIs against them.

The RFC defines only how a template expands. Matching reverses that in linear time, without backtracking.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import accumulate
from urllib.parse import quote, unquote

from .errors import AuthorError, InvalidArguments

# Names are more lenient than the RFC's, because pages write `{user-id}` and `{ id }`.
_VARIABLE = r" *(?![ .])[^{}+#/;?&=!@|,:*]+(?:\*|:[1-9][0-9]{0,3})?"
_SYNTAX_ERRORS = {
    r"\{(?![+#./;?&]?(?:" + _VARIABLE + r"(?:,(?!\})|(?=\})))+\})": (
        "an expression is malformed. Write it like {name}, {+name}, {/name}, {name:3} or {?a,b}, "
        "and a literal brace as %7B"
    ),
    r"(?:^|\})[^{]*\}": "a } closes no expression. Write a literal brace as %7D",
    r"\}\{[^#./;?&]": "nothing separates two variables. Put text such as / between them",
    r"\{[;?&][^}]*\*": "* is not supported on a named parameter. Remove it",
    r"\{[?&][^}]*\}(?:[^&{]|[^{]*\{[^?&#])": "the path continues after the query. Move the query to the end",
    r"\{#[^}]*\}[\s\S]": "something follows the fragment. Move the fragment to the end",
}
REFUSED = re.compile("|".join(_SYNTAX_ERRORS))
"""Finds a match in each URI that is refused. Any other is a template if it has a `{`, and plain if not.

The loader decides this before Python starts, so the expression is also valid JavaScript, without flags.
"""

_EXPRESSION = re.compile(r"\{([+#./;?&]?)([^}]+)\}")
_ABSOLUTE_PATH = re.compile(r"[/\\]|[A-Za-z]:")
_DELIMITERS = {
    "": ("", ","),
    "+": ("", ","),
    "#": ("#", ","),
    ".": (".", "."),
    "/": ("/", "/"),
    ";": (";", ";"),
    "?": ("?", "&"),
    "&": ("&", "&"),
}
"""For each operator, what precedes its first variable and what precedes the others."""
_UNESCAPED_IN_LITERALS = ":/?#[]@!$&'()*+,;=%"


@dataclass(frozen=True)
class _Variable:
    name: str
    operator: str
    literal: str
    """The template's own text between the previous expression and this variable."""
    delimiter: str
    """What the operator puts before the value. An undefined variable expands to neither."""
    max_length: int | None
    spans_slashes: bool

    @property
    def prefix(self) -> str:
        return self.literal + self.delimiter


_Captures = list[tuple[_Variable, str]]
"""Variables with their values, still percent-encoded."""


@dataclass(frozen=True)
class _Sequence:
    """Variables that are matched by position, and the literal text after the last."""

    variables: tuple[_Variable, ...]
    suffix: str

    def spellings(self) -> list["_Sequence"]:
        """Return the forms that a URI may take, in the order to try them.

        Literals are as written or percent-encoded, and delimited variables at the end may be undefined.
        """
        forms = [self]
        while (variables := forms[-1].variables) and variables[-1].delimiter and not forms[-1].suffix:
            forms.append(_Sequence(variables[:-1], variables[-1].literal))
        return list(dict.fromkeys(spelling for form in forms for spelling in (form, form._encoded())))

    def _encoded(self) -> "_Sequence":
        variables = tuple(replace(each, literal=_encode_literal(each.literal)) for each in self.variables)
        return _Sequence(variables, _encode_literal(self.suffix))

    def match(self, text: str) -> _Captures | None:
        """End each variable at the first occurrence of the literal that follows it."""
        literals = [*(variable.prefix for variable in self.variables), self.suffix]
        if not text.startswith(literals[0]):
            return None
        captures = []
        start = len(literals[0])
        for index, variable in enumerate(self.variables, 1):
            following, later = literals[index], self.variables[index:]
            earliest_end = start + 1
            if variable.spans_slashes and not any(each.spans_slashes for each in later):
                # It must take every slash that the remaining literals do not account for.
                slashes = "".join(literals[index:]).count("/")
                head, *segments = text.rsplit("/", slashes + 1)
                if len(segments) > slashes:
                    earliest_end = max(earliest_end, len(head) + 1)
            end = text.find(following, earliest_end) if later else len(text) - len(following)
            if end <= start or not text.startswith(following, end):
                return None
            if "/" in text[start:end] and not variable.spans_slashes:
                return None
            captures.append((variable, text[start:end]))
            start = end + len(following)
        return captures if start == len(text) else None


class Template:
    """A resource's URI, which may have no variables. Raises `AuthorError` if it is refused."""

    def __init__(self, text: str) -> None:
        for pattern, problem in _SYNTAX_ERRORS.items():
            if re.search(pattern, text):
                raise AuthorError(f'The URI template "{text}" cannot be used: {problem}.')
        variables, suffix = _parse(text)
        self.variables = frozenset(variable.name for variable in variables)
        self._path_parameters = {each.name: each for each in variables if each.operator == ";"}
        query = [each for each in variables if each.operator in ("?", "&")]
        self._query = {each.name: each for each in query}

        path = variables[: variables.index(query[0])] if query else variables
        self._paths = _Sequence(tuple(path), query[0].literal if query else suffix).spellings()
        # A fragment without a query is simply the end of the path.
        fragment = [replace(each, literal="") for each in variables if query and each.operator == "#"]
        self._fragments = _Sequence(tuple(fragment), "").spellings() if fragment else []

        # In `find?kind=book{&page}`, the query's variables begin after the delimiters of the literal text.
        marks = "?&" if query and query[0].operator == "&" else "?"
        literal = "".join(each.literal for each in [*path, *query[:1]])
        skipped = sum(map(literal.count, marks))
        self._before_query = re.compile(f"(?:[^{marks}]*[{marks}]){{0,{skipped}}}[^{marks}]*")

    @property
    def has_variables(self) -> bool:
        return bool(self.variables)

    def match(self, uri: str) -> dict[str, str] | None:
        """Return the percent-decoded values of the variables that the URI defines, if it matches."""
        fragment: _Captures | None = []
        if self._fragments:
            uri, mark, rest = uri.partition("#")
            fragment = _first_match(self._fragments, mark + rest)
        query: _Captures = []
        if self._query and (before := self._before_query.match(uri)):
            uri, query = before[0], self._match_query(uri[before.end() + 1 :])
        path = _first_match(self._paths, uri)
        if path is None or fragment is None:
            return None
        named = self._resolve_path_parameters(path)
        return None if named is None else _decode([*named, *query, *fragment])

    def _match_query(self, query: str) -> _Captures:
        """Take parameters in any order. Blank and unknown ones are ignored, and the last duplicate wins."""
        pairs = (pair.partition("=") for pair in query.partition("#")[0].split("&"))
        values = {unquote(name): value for name, _, value in pairs if value}
        return [(variable, values[name]) for name, variable in self._query.items() if name in values]

    def _resolve_path_parameters(self, captures: _Captures) -> _Captures | None:
        """Assign each `;name=value` to the variable that it names, since an earlier one may be undefined."""
        resolved = []
        for variable, value in captures:
            if variable.operator == ";":
                name, _, value = value.partition("=")
                if unquote(name) not in self._path_parameters or ";" in value:
                    return None
                variable = self._path_parameters[unquote(name)]
            resolved.append((variable, value))
        return resolved


def check_values(
    values: Mapping[str, str],
    exempt_params: Collection[str] = (),
    *,
    reject_path_traversal: bool = True,
    reject_absolute_paths: bool = True,
    reject_null_bytes: bool = True,
) -> None:
    """Refuse a value that would leave the path that it is put into. The options are the official SDK's."""
    for name, value in values.items():
        if name in exempt_params:
            continue
        # In a URL, the browser drops these spaces, the path ends at ? or #, and it is decoded once more.
        in_url = re.sub(r"[\t\n\r]|^[\x00- ]+|[\x00- ]+$", "", value)
        readings = (value, unquote(re.split("[?#]", in_url)[0]))
        if reject_path_traversal and any(map(_climbs_out, readings)):
            problem = 'leaves its folder through ".."'
        elif reject_absolute_paths and any(map(_ABSOLUTE_PATH.match, readings)):
            problem = "is an absolute path"
        elif reject_null_bytes and "\0" in value:
            problem = "has a null character"
        else:
            continue
        raise InvalidArguments(f"The resource was not read: the URI's value for {{{name}}} {problem}.")


def _climbs_out(path: str) -> bool:
    steps = ({"..": -1, ".": 0, "": 0}.get(segment, 1) for segment in re.split(r"[/\\]", path))
    return min(accumulate(steps)) < 0


def _parse(text: str) -> tuple[list[_Variable], str]:
    """Return a valid template's variables, and the literal text after the last."""
    variables = []
    position = 0
    for expression in _EXPRESSION.finditer(text):
        operator = expression[1]
        literal = text[position : expression.start()]
        delimiter, separator = _DELIMITERS[operator]
        for specification in expression[2].split(","):
            name, _, length = specification.removesuffix("*").partition(":")
            spans = operator in ("+", "#") or (specification.endswith("*") and operator != ".")
            max_length = int(length) if length else None
            variables.append(_Variable(name.strip(" "), operator, literal, delimiter, max_length, spans))
            literal, delimiter = "", separator
        position = expression.end()
    return variables, text[position:]


def _encode_literal(literal: str) -> str:
    return quote(literal, safe=_UNESCAPED_IN_LITERALS, errors="surrogatepass")


def _first_match(sequences: list[_Sequence], text: str) -> _Captures | None:
    matches = (sequence.match(text) for sequence in sequences)
    return next((captures for captures in matches if captures is not None), None)


def _decode(captures: _Captures) -> dict[str, str] | None:
    """Return the values, unless one is too long or a repeated variable, as in `{a:1}/{a}`, disagrees."""
    decoded = [(variable, unquote(value)) for variable, value in captures]
    values: dict[str, str] = {}
    for variable, value in decoded:
        values[variable.name] = max(value, values.get(variable.name, ""), key=len)
    consistent = all(value == values[variable.name][: variable.max_length] for variable, value in decoded)
    return values if consistent else None
