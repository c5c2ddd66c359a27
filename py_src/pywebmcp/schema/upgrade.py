"""Rewrites a schema from an older draft as JSON Schema 2020-12, with the same meaning.

The forms that 2020-12 forbids are rewritten whatever `$schema` says, since pages use them without one.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urldefrag, urljoin

from . import subschemas
from .schemas import DEFAULT_DIALECT, Repair, dialect, needs_upgrade
from .subschemas import Json

CURRENT_DRAFT = 2020
DRAFTS = {
    DEFAULT_DIALECT: CURRENT_DRAFT,
    "json-schema.org/draft/2019-09/schema": 2019,
    "json-schema.org/schema": 7,
    **{f"json-schema.org/draft-0{number}/schema": number for number in (3, 4, 6, 7)},
}
"""The dialects that `upgrade` reads, numbered in order."""

_Location = tuple[str, ...]

_KNOWN_KEYWORDS = subschemas.VALIDATED_KEYWORDS | {"dependencies", "contentSchema"}
_FIRST_DRAFT = {
    **dict.fromkeys(("const", "contains", "propertyNames"), 6),
    **dict.fromkeys(("if", "then", "else"), 7),
    **dict.fromkeys(("dependentRequired", "dependentSchemas", "minContains", "maxContains"), 2019),
    **dict.fromkeys(("unevaluatedItems", "unevaluatedProperties"), 2019),
    **dict.fromkeys(("prefixItems", "$dynamicRef"), 2020),
}
"""The draft that introduced each keyword. In an earlier one it has no effect."""
_CONSTRAINTS = (
    (subschemas.VALIDATED_KEYWORDS - {"$defs", "definitions"})
    | {"type", "enum", "const", "required", "dependencies", "pattern", "multipleOf", "uniqueItems"}
    | {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}
    | {"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"}
)
_EVALUATE_ITEMS = {"allOf", "anyOf", "oneOf", "if", "$ref", "$dynamicRef", "contains", "unevaluatedItems"}


def upgrade(schema: Any, *, is_output: bool = False) -> tuple[Any, list[Repair]]:
    """Return the schema with the forms of older drafts rewritten, and what was rewritten."""
    if not needs_upgrade(schema):
        return schema, []
    upgraded = _Upgrade(schema, is_output=is_output)
    return upgraded.schema, upgraded.repairs


@dataclass
class _Part:
    """An object in the schema, with what it inherits from the objects around it."""

    schema: Json
    location: _Location
    draft: int
    base_uri: str
    parent: "_Part | None"


class _Upgrade:
    def __init__(self, schema: Json, *, is_output: bool) -> None:
        self.schema: Json = json.loads(json.dumps(schema))
        self.repairs: list[Repair] = []
        self._is_output = is_output
        self._parts: dict[_Location, _Part] = {}
        self._resources: dict[str, _Location] = {}
        self._moves: dict[_Location, tuple[int, str]] = {}
        """For each location that has moved: the index of the step that changes, and the new keyword."""
        for path, each in subschemas.walk(self.schema, subschemas.NON_DATA_KEYWORDS):
            if isinstance(each, dict):
                self._add_part(each, tuple(map(str, path)))
        references = [(part, target) for part in self._parts.values() if (target := self._target(part))]
        self._targets = {target for _, target in references}
        parts = list(self._subschemas())
        self._has_unevaluated_items = any("unevaluatedItems" in part.schema for part in parts)
        for part in parts:
            self._upgrade(part)
        for part, target in references:
            self._update_reference(part, target)

    def _add_part(self, schema: Json, location: _Location) -> None:
        parent = (self._parts.get(location[:-1]) or self._parts[location[:-2]]) if location else None
        draft, base_uri = (parent.draft, parent.base_uri) if parent else (CURRENT_DRAFT, "")
        if "$schema" in schema:
            draft = DRAFTS.get(dialect(schema), draft)
        if isinstance(uri := schema.get("$id", schema.get("id") if draft <= 4 else None), str):
            base_uri = _resolve(base_uri, uri)
        self._resources.setdefault(base_uri, location)
        self._parts[location] = _Part(schema, location, draft, base_uri, parent)

    def _target(self, part: _Part) -> _Location | None:
        """Return the location that the part's `$ref` names with a JSON pointer, if it is in this schema."""
        if not isinstance(reference := part.schema.get("$ref"), str):
            return None
        uri, _, pointer = reference.partition("#")
        resource = self._resources.get(_resolve(part.base_uri, uri))
        if resource is None or not pointer.startswith("/"):
            return None
        steps = unquote(pointer).split("/")[1:]
        return (*resource, *(step.replace("~1", "/").replace("~0", "~") for step in steps))

    def _subschemas(self) -> Iterator[_Part]:
        """What an unknown keyword holds is data, unless a reference points at it."""
        found: set[_Location] = set()
        for location, part in self._parts.items():
            outer = part.parent.location if part.parent else None
            is_nested = outer is None or (outer in found and location[len(outer)] in _KNOWN_KEYWORDS)
            if is_nested or location in self._targets:
                found.add(location)
                yield part

    def _upgrade(self, part: _Part) -> None:
        # Only a `$schema` asks for the other changes, so its repair stands for them.
        if "$schema" in part.schema and DRAFTS.get(dialect(part.schema), CURRENT_DRAFT) < CURRENT_DRAFT:
            self._report(part, f"the old $schema {part.schema.pop('$schema')}", "Use JSON Schema 2020-12.")
        self._upgrade_required(part)
        if part.draft < CURRENT_DRAFT:
            self._remove_ignored_keywords(part)
            self._upgrade_identifiers(part)
        if part.draft <= 7:
            self._upgrade_dependencies(part)
        if part.draft == 3 and "divisibleBy" in part.schema:
            self._move(part, "divisibleBy", "multipleOf")
        self._upgrade_items(part)
        self._upgrade_bounds(part)

    def _upgrade_required(self, part: _Part) -> None:
        if part.parent is None or not isinstance(required := part.schema.get("required"), bool):
            return
        del part.schema["required"]
        self._report(
            part,
            f'"required": {json.dumps(required)}',
            'List the required names in the object\'s "required".',
        )
        owner = part.parent
        if required and part.location[len(owner.location)] == "properties" and "properties" in owner.schema:
            names = owner.schema.setdefault("required", [])
            if isinstance(names, list) and part.location[-1] not in names:
                names.append(part.location[-1])

    def _remove_ignored_keywords(self, part: _Part) -> None:
        ignored = {keyword for keyword, first in _FIRST_DRAFT.items() if part.draft < first}
        if part.draft <= 7 and "$ref" in part.schema:
            # These drafts ignore everything beside a `$ref`. MCP still needs the root's type.
            ignored |= _CONSTRAINTS if part.parent else _CONSTRAINTS - {"type"}
        for keyword in ignored & part.schema.keys():
            location = (*part.location, keyword)
            if any(target[: len(location)] == location for target in self._targets):
                self._move(part, keyword, f"x-{keyword}")
            else:
                del part.schema[keyword]

    def _upgrade_identifiers(self, part: _Part) -> None:
        schema = part.schema
        if part.draft <= 4 and isinstance(schema.get("id"), str):
            schema.setdefault("$id", schema.pop("id"))
        if isinstance(schema.get("$id"), str) and "#" in schema["$id"]:
            uri, _, anchor = schema.pop("$id").partition("#")
            if uri:
                schema["$id"] = uri
            # Schema generators write each part's own pointer as its `$id`, which adds nothing.
            if anchor and not anchor.startswith("/"):
                schema["$anchor"] = anchor
        if part.draft == 2019:
            if schema.pop("$recursiveAnchor", None) is True:
                schema["$dynamicAnchor"] = "recursive"
            if schema.pop("$recursiveRef", None):
                resource = self._parts[self._resources[part.base_uri]].schema
                schema["$dynamicRef"] = "#recursive" if "$dynamicAnchor" in resource else "#"

    def _upgrade_dependencies(self, part: _Part) -> None:
        if isinstance(part.schema.get("dependencies"), dict):
            for name, value in part.schema.pop("dependencies").items():
                keyword = "dependentRequired" if isinstance(value, list | str) else "dependentSchemas"
                part.schema.setdefault(keyword, {})[name] = [value] if isinstance(value, str) else value
                self._moves[*part.location, "dependencies", name] = len(part.location), keyword

    def _upgrade_items(self, part: _Part) -> None:
        schema = part.schema
        items = schema.get("items")
        if not isinstance(items, list) or not all(isinstance(each, dict | bool) for each in items):
            return
        self._report(part, '"items" as an array', 'Use "prefixItems".')
        self._move(part, "items", "prefixItems")
        if not items:
            del schema["prefixItems"]
        if "additionalItems" in schema:
            # A client that checks results by draft 7 would apply `items` to the first items too.
            avoids_items = self._is_output and not _EVALUATE_ITEMS & schema.keys()
            self._move(part, "additionalItems", "unevaluatedItems" if avoids_items else "items")
        elif not self._is_output and not self._has_unevaluated_items:
            schema["items"] = {}  # VS Code refuses an array without it.

    def _upgrade_bounds(self, part: _Part) -> None:
        for exclusive, inclusive in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
            if isinstance(part.schema.get(exclusive), bool):
                self._report(part, f'a boolean "{exclusive}"', "Give the limit itself as its value.")
                if part.schema.pop(exclusive) and inclusive in part.schema:
                    self._move(part, inclusive, exclusive)

    def _move(self, part: _Part, old: str, new: str) -> None:
        part.schema[new] = part.schema.pop(old)
        self._moves[*part.location, old] = len(part.location), new

    def _update_reference(self, part: _Part, target: _Location) -> None:
        uri, _, pointer = part.schema["$ref"].partition("#")
        steps = pointer.replace("%2F", "/").replace("%2f", "/").split("/")
        for length in range(len(target) - len(steps) + 2, len(target) + 1):
            if move := self._moves.get(target[:length]):
                index, keyword = move
                steps[index - len(target)] = keyword
                part.schema["$ref"] = f"{uri}#{'/'.join(steps)}"

    def _report(self, part: _Part, found: str, advice: str) -> None:
        self.repairs.append({"path": list(part.location), "found": found, "advice": advice})


def _resolve(base_uri: str, uri: str) -> str:
    """Return the address of the schema that `uri` is in."""
    try:
        return urldefrag(urljoin(base_uri, uri)).url if uri.partition("#")[0] else base_uri
    except ValueError:
        return uri
