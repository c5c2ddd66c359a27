"""`unevaluatedProperties` for schemas with `patternProperties`, where jsonschema's own would use `re`.

Finding the evaluated properties means following references, which jsonschema's public API does only while
it validates. So the schema validates a `_Collector`, and each keyword that evaluates properties records them.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from jsonschema.exceptions import ValidationError

from .call import Json
from .keywords import Keyword, additional_names
from .patterns import Search


@dataclass
class _Collector:
    """Gathers the names in `instance` that a schema evaluates."""

    instance: Json
    search: Search
    evaluated: set[str] = field(default_factory=set)

    def properties(self, validator: Any, properties: Json, schema: Json) -> None:
        self.evaluated.update(properties)

    def pattern_properties(self, validator: Any, patterns: Json, schema: Json) -> None:
        unmatched = additional_names(self.instance, {"patternProperties": patterns}, self.search)
        self.evaluated.update(self.instance.keys() - unmatched)

    def remaining_properties(self, validator: Any, subschema: Any, schema: Json) -> None:
        for name, value in self.instance.items():
            if _is_valid(validator, value, subschema):
                self.evaluated.add(name)

    def dependent_schemas(self, validator: Any, dependents: Json, schema: Json) -> None:
        for name in dependents.keys() & self.instance.keys():
            self._visit(validator, dependents[name])

    def valid_branches(self, validator: Any, branches: list[Any], schema: Json) -> None:
        for branch in branches:
            if _is_valid(validator, self.instance, branch):
                self._visit(validator, branch)

    def conditional(self, validator: Any, condition: Any, schema: Json) -> None:
        if _is_valid(validator, self.instance, condition):
            self._visit(validator, condition)
            self._visit(validator, schema.get("then", True))
        else:
            self._visit(validator, schema.get("else", True))

    def negation(self, validator: Any, subschema: Any, schema: Json) -> None:
        """Nothing under `not` counts as evaluated."""

    def _visit(self, validator: Any, subschema: Any) -> None:
        list(validator.descend(self, subschema))  # The errors are about the collector, and mean nothing.


_Collect = Callable[[_Collector, Any, Any, Json], None]
_COLLECTING_KEYWORDS: dict[str, _Collect] = {
    "properties": _Collector.properties,
    "patternProperties": _Collector.pattern_properties,
    "additionalProperties": _Collector.remaining_properties,
    "unevaluatedProperties": _Collector.remaining_properties,
    "dependentSchemas": _Collector.dependent_schemas,
    "allOf": _Collector.valid_branches,
    "anyOf": _Collector.valid_branches,
    "oneOf": _Collector.valid_branches,
    "if": _Collector.conditional,
    "not": _Collector.negation,
}


def unevaluated_keywords(base: Mapping[str, Keyword], search: Search) -> dict[str, Keyword]:
    """Return `unevaluatedProperties`, and the keywords of `base` that it needs, extended to collect."""

    def unevaluated_properties(
        validator: Any, subschema: Any, instance: Any, schema: Json
    ) -> Iterable[ValidationError] | None:
        if not validator.is_type(instance, "object"):
            return None
        collector = _Collector(instance, search)
        list(validator.iter_errors(collector))
        remaining = {name: value for name, value in instance.items() if name not in collector.evaluated}
        return base["unevaluatedProperties"](validator, subschema, remaining, {})

    keywords = {**base, "unevaluatedProperties": unevaluated_properties}
    return {name: _collecting(keywords[name], collect) for name, collect in _COLLECTING_KEYWORDS.items()}


def _collecting(validate: Keyword, collect: _Collect) -> Keyword:
    def keyword(validator: Any, value: Any, instance: Any, schema: Json) -> Iterable[ValidationError] | None:
        if not isinstance(instance, _Collector):
            return validate(validator, value, instance, schema)
        collect(instance, validator, value, schema)
        return None

    return keyword


def _is_valid(validator: Any, instance: Any, schema: Any) -> bool:
    return next(validator.descend(instance, schema), None) is None
