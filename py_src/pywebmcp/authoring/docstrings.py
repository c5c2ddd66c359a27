"""Splits a Google, NumPy or Sphinx docstring into a description and the parameters' descriptions."""

import inspect
import re

_HEADING = re.compile(r"(?:(?:keyword|other) )?(?:args|arguments|parameters|params)(:?)", re.IGNORECASE)
_OTHER_HEADINGS = ("Returns", "Raises", "Yields", "Note", "Notes", "Example", "Examples")
_UNDERLINE = re.compile(r"\s*-{3,}\s*")
_GOOGLE_ENTRY = re.compile(r"(?:[-*] +)?`?\*{0,2}(\w+)`?\s*(?:\(.*?\))?\s*(?::|- )\s*(.*)")
_NUMPY_ENTRY = re.compile(r"\*{0,2}(\w+(?:\s*,\s*\w+)*)\s*(?::.*)?")
_SPHINX_FIELD = re.compile(r":(param|parameter|arg|argument|keyword|type) +(?:[^:]*\s)?(\w+):\s*(.*)")

Block = tuple[str, list[str]]
"""A line, and the more indented or empty lines under it."""


def of(target: object) -> str:
    """Return a callable's docstring. A class's bases, such as `BaseModel`, do not describe it."""
    if isinstance(target, type):
        return inspect.cleandoc(target.__doc__ or "")
    call = inspect.getattr_static(target, "__call__", None)
    return inspect.getdoc(target) or (inspect.isfunction(call) and inspect.cleandoc(call.__doc__ or "")) or ""


def parse(docstring: str) -> tuple[str, dict[str, str]]:
    """Return the dedented `docstring` without its argument section, and each parameter's description."""
    kept: list[str] = []
    texts: dict[str, str] = {}
    blocks = _blocks(docstring.splitlines())
    while blocks:
        line, body = blocks.pop(0)
        heading = _HEADING.fullmatch(line.strip())
        if heading and _is_underline(blocks, 0):
            del blocks[0]
            texts |= _take_numpy_entries(blocks)
        elif heading and heading[1] and any(body):
            entries = _blocks(body)
            texts |= _take_google_entries(entries)
            kept += [text for first, rest in entries for text in (first, *rest)]
        elif heading and heading[1]:
            # The entries are not indented, which happens when the heading is the docstring's first line.
            texts |= _take_google_entries(blocks)
        elif field := _SPHINX_FIELD.fullmatch(line.strip()):
            if field[1] != "type":
                texts[field[2]] = _join([field[3], *body])
        else:
            kept += [line, *body]
    return "\n".join(kept).strip(), {name: text for name, text in texts.items() if text}


def _blocks(lines: list[str]) -> list[Block]:
    blocks: list[Block] = []
    for line in map(str.rstrip, lines):
        if blocks and (not line or _indent(line) > _indent(blocks[-1][0])):
            blocks[-1][1].append(line)
        elif line:
            blocks.append((line, []))
    return blocks


def _take_google_entries(blocks: list[Block]) -> dict[str, str]:
    texts = {}
    while blocks and (entry := _GOOGLE_ENTRY.fullmatch(blocks[0][0].strip())):
        if entry[1].istitle() and (not entry[2] or entry[1] in _OTHER_HEADINGS):
            break
        texts[entry[1]] = _join([entry[2], *blocks.pop(0)[1]])
    return texts


def _take_numpy_entries(blocks: list[Block]) -> dict[str, str]:
    texts: dict[str, str] = {}
    while blocks and not _is_underline(blocks, 1) and (entry := _NUMPY_ENTRY.fullmatch(blocks[0][0].strip())):
        texts |= dict.fromkeys(re.findall(r"\w+", entry[1]), _join(blocks.pop(0)[1]))
    return texts


def _is_underline(blocks: list[Block], index: int) -> bool:
    return index < len(blocks) and _UNDERLINE.fullmatch(blocks[index][0]) is not None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _join(lines: list[str]) -> str:
    return " ".join(" ".join(lines).split())
