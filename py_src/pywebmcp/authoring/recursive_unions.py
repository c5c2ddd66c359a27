"""Gives a discriminator to each recursive union whose members have a `Literal` field, such as `op`.

Without one, pydantic validates every field of every member, in time exponential in the value's depth.
Only members that would fail on that field are skipped, so the union accepts the same values.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from pydantic import TypeAdapter
from pydantic_core import CoreConfig, SchemaSerializer, SchemaValidator, core_schema

HIDDEN_TAG = "\0"
"""Starts the tags that pydantic puts in an error's location, but that are no part of the value."""
_ABSENT, _UNKNOWN, _NOT_JSON = (HIDDEN_TAG + name for name in ("absent", "unknown", "not JSON"))
_DATA_KEYS = ("default", "expected", "members", "metadata", "serialization", "config", "custom_error_context")
_WRAPPERS = ("model", "dataclass", "function-after")
_JSON_TYPES = (dict, list, str, int, float, bool, type(None))

_Schema = dict[str, Any]


class _Tag(NamedTuple):
    """What one member accepts in one field."""

    values: list[Any]
    is_required: bool


def discriminate(adapter: TypeAdapter[Any], config: CoreConfig | None = None) -> None:
    """Replace the adapter's validator and serializer, if it has such a union. The classes do not change."""
    schema: Any = adapter.core_schema
    if schema["type"] == "definitions":
        rewriter = _Rewriter({each["ref"]: each for each in schema["definitions"]})
        rewritten = rewriter.rewrite(schema)
        if rewriter.has_changed:
            # A model's own validator, which pydantic would reuse, has the original union.
            with suppress(TypeError):  # A page's own interpreter may have a pydantic without this option.
                adapter.validator = SchemaValidator(rewritten, config, _use_prebuilt=False)
                adapter.serializer = SchemaSerializer(rewritten, config, _use_prebuilt=False)


class _Rewriter:
    def __init__(self, definitions: dict[str, _Schema]) -> None:
        self._definitions = definitions
        self.has_changed = False

    def rewrite(self, part: Any) -> Any:
        if type(part) in (list, tuple):
            return type(part)(map(self.rewrite, part))
        if not isinstance(part, dict):
            return part
        copy = part | {key: self.rewrite(child) for key, child in _children(part)}
        if part.get("type") == "union" and "custom_error_type" not in part and self._is_recursive(part):
            return self._tagged(copy)
        return copy

    def _is_recursive(self, union: _Schema) -> bool:
        """Whether its members lead back to it."""
        pending, followed = [union["choices"]], set()
        while pending:
            if (part := pending.pop()) is union:
                return True
            if isinstance(part, list | tuple):
                pending += part
            elif isinstance(part, dict) and part.get("type") != "definition-ref":
                pending += [child for _, child in _children(part)]
            elif isinstance(part, dict) and part["schema_ref"] not in followed:
                followed.add(part["schema_ref"])
                pending.append(self._definitions[part["schema_ref"]])
        return False

    def _tagged(self, union: _Schema) -> Any:
        members = [
            (choice, self._tags(choice[0] if isinstance(choice, tuple) else choice))
            for choice in union["choices"]
        ]
        values = {(name, value) for _, tags in members for name, tag in tags.items() for value in tag.values}
        if not values:
            return union
        # The field with the most values tells the members apart best.
        [(name, _)] = Counter(sorted(name for name, _ in values)).most_common(1)
        options = [(choice, tags.get(name)) for choice, tags in members]
        labels = {value: HIDDEN_TAG + repr(value) for _, tag in options if tag for value in tag.values}
        candidates = {
            label: [choice for choice, tag in options if not tag or value in tag.values]
            for value, label in labels.items()
        }
        candidates[_ABSENT] = [choice for choice, tag in options if not tag or not tag.is_required]
        candidates[_UNKNOWN] = [choice for choice, tag in options if not tag]
        candidates[_NOT_JSON] = union["choices"]

        def choose(value: Any) -> str:
            if type(value) is not dict or type(value.get(name)) not in _JSON_TYPES:
                return _NOT_JSON
            if name not in value:
                return _ABSENT
            return _UNKNOWN if isinstance(value[name], dict | list) else labels.get(value[name], _UNKNOWN)

        self.has_changed = True
        plain: Any = {key: value for key, value in union.items() if key != "ref"}
        return core_schema.tagged_union_schema(
            {label: plain | {"choices": choices} for label, choices in candidates.items() if choices},
            choose,
            custom_error_type="union_tag_invalid_or_missing",
            custom_error_message=f"'{name}' should be one of {', '.join(map(repr, labels))}",
            ref=union.get("ref"),
        )

    def _tags(self, schema: _Schema) -> dict[str, _Tag]:
        """Return a member's `Literal` fields by JSON key, unless its own code sees the input first."""
        config: _Schema = {}
        while schema["type"] in (*_WRAPPERS, "definition-ref") and not schema.get("custom_init"):
            config = schema.get("config", config)
            schema = self._definitions[schema["schema_ref"]] if "schema_ref" in schema else schema["schema"]
        if schema["type"] not in ("model-fields", "typed-dict", "dataclass-args"):
            return {}
        config = schema.get("config", config)
        fields = schema["fields"]
        tags = {}
        for name, field in fields.items() if isinstance(fields, dict) else ((f["name"], f) for f in fields):
            key = field.get("validation_alias", name) if config.get("validate_by_alias", True) else name
            has_default = field["schema"]["type"] == "default" and "on_error" not in field["schema"]
            inner = field["schema"]["schema"] if has_default else field["schema"]
            is_tag = inner["type"] == "literal" and all(
                type(each) in (str, int) for each in inner["expected"]
            )
            if is_tag and isinstance(key, str) and field.get("init", True):
                may_be_absent = has_default or key != name  # It may come under its name instead.
                tags[key] = _Tag(inner["expected"], field.get("required", True) and not may_be_absent)
        return tags


def _children(part: _Schema) -> Iterator[tuple[str, Any]]:
    """Yield what may hold schemas, in a schema or in a table of fields, whose names can be anything."""
    is_schema = isinstance(part.get("type"), str)
    return ((key, child) for key, child in part.items() if not (is_schema and key in _DATA_KEYS))
