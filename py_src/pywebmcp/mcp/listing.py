"""Describes entries in list results. Invalid members are omitted: one makes a client reject the list."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ..core.call import Json
from ..core.registry import Entry
from ..schema import schemas
from .hints import translate_consequential_hint

_COMMON_MEMBERS = {"title": str, "description": str, "_meta": dict}


def _valid_members(source: Json, types: Mapping[str, type | tuple[type, ...]]) -> Json:
    return {name: source[name] for name, kind in types.items() if isinstance(source.get(name), kind)}


def _icon(icon: Json) -> Json:
    sizes = icon.get("sizes")
    return (
        _valid_members(icon, {"src": str, "mimeType": str})
        | ({"sizes": [str(size) for size in sizes]} if isinstance(sizes, list) else {})
        | ({"theme": icon["theme"]} if icon.get("theme") in ("light", "dark") else {})
    )


def _common(entry: Entry) -> Json:
    listed = {
        "name": str(entry.descriptor.get("name") or entry.key),
        **_valid_members(entry.descriptor, _COMMON_MEMBERS),
    }
    if isinstance(icons := entry.descriptor.get("icons"), list):
        listed["icons"] = [_icon(i) for i in icons if isinstance(i, dict) and isinstance(i.get("src"), str)]
    return listed


def _hints(annotations: Json) -> Json:
    """A hint is true if JavaScript takes it as true, unless it is "false". See tests/cases/hints.json."""
    return {
        name: value not in (False, "", "false") if name.endswith("Hint") else value
        for name, value in annotations.items()
        if value is not None and (name != "title" or isinstance(value, str))
    }


def _tool(entry: Entry, modern: bool) -> Json:
    listed = {**_common(entry), "inputSchema": entry.input_schema}
    if schema := entry.output_schema:
        listed["outputSchema"] = schemas.wrapped(schema) if entry.wraps_output and not modern else schema
    if isinstance(annotations := entry.descriptor.get("annotations"), dict):
        listed["annotations"] = _hints(annotations)
    if entry.repairs:
        listed["_meta"] = {**listed.get("_meta", {}), schemas.REPAIRS_KEY: entry.repairs}
    return translate_consequential_hint(listed)


def _resource(entry: Entry, modern: bool) -> Json:
    address = "uriTemplate" if entry.template else "uri"
    return {address: entry.key, **_common(entry), **_valid_members(entry.descriptor, {"mimeType": str})}


def _prompt(entry: Entry, modern: bool) -> Json:
    schema: Any = entry.input_schema
    arguments = [
        {
            "name": name,
            **_valid_members(inner, {"description": str}),
            "required": name in schema.get("required", ()),
        }
        for name, inner in schema.get("properties", {}).items()
    ]
    return _common(entry) | ({"arguments": arguments} if arguments else {})


_DESCRIBE: dict[str, Callable[[Entry, bool], Json]] = {
    "tool": _tool,
    "resource": _resource,
    "prompt": _prompt,
}


def describe(entries: Iterable[Entry], modern: bool) -> list[Json]:
    """Describe the entries whose input schema is valid."""
    listed = []
    for entry in entries:
        if isinstance(entry.input_schema, dict):
            if modern not in entry.listings:
                entry.listings[modern] = _DESCRIBE[entry.kind](entry, modern)
            listed.append(entry.listings[modern])
    return listed
