"""Derives a tool's arguments from a route's OpenAPI operation, and says where in a request each goes."""

import json
from dataclasses import dataclass
from typing import Literal

from fastapi.openapi.utils import get_openapi
from fastapi.routing import APIRoute, RouteContext

from ..authoring import schemas
from ..core.call import Json
from ..core.errors import AuthorError

Place = Literal["path", "query", "field", "body"]
"""A field is one member of the body."""


@dataclass
class Operation:
    schema: Json
    places: dict[str, Place]
    media_type: str | None


def read_operation(label: str, route: RouteContext, method: str) -> Operation:
    # A copy, because the route itself may be left out of OpenAPI.
    copy = APIRoute(
        route.path or "/",
        route.endpoint or route.app,
        methods=[method],
        dependencies=route.dependencies,
        openapi_extra=route.openapi_extra,
        response_model=None,
    )
    document = get_openapi(title=label, version="0", routes=[copy])
    document = json.loads(json.dumps(document).replace('"$ref": "#/components/schemas/', '"$ref": "#/$defs/'))
    operation = document["paths"][copy.path_format][method.lower()]
    definitions = document.get("components", {}).get("schemas", {})

    # The path may have a variable that the function does not declare.
    properties: Json = {name: {"type": "string"} for name in copy.param_convertors}
    places: dict[str, Place] = dict.fromkeys(properties, "path")
    required = list(properties)
    for parameter in operation.get("parameters", ()):
        name, place = parameter["name"], parameter["in"]
        if place in ("path", "query") and places.setdefault(name, place) == place:
            properties[name] = parameter["schema"]
            required += [name] if place == "query" and parameter.get("required") else []

    media_type = None
    if body := operation.get("requestBody"):
        media_type, described = next(iter(body["content"].items()))
        schema = described.get("schema", {})
        schema = definitions.get(schema.get("$ref", "").removeprefix("#/$defs/"), schema)
        if "form" in media_type:
            schema = _without_files(label, schema)
        fields = schema.get("properties")
        if fields and not fields.keys() & places.keys() and not schema.get("additionalProperties"):
            properties |= fields
            places |= dict.fromkeys(fields, "field")
            required += schema.get("required", ())
        else:
            name = "body"
            while name in places:
                name = f"request_{name}"
            properties[name], places[name] = schema, "body"
            required += [name] if body.get("required") else []

    # A title that repeats the field's name only wastes the agent's tokens.
    for members in (properties, *(each.get("properties", {}) for each in definitions.values())):
        for member in members.values():
            member.pop("title", None)
    root = {"type": "object", "properties": properties, "additionalProperties": False, "$defs": definitions}
    root |= {"required": required} if required else {}
    return Operation(schemas.inline(root, "validation"), places, media_type)


def _without_files(label: str, form: Json) -> Json:
    def is_file(schema: Json) -> bool:
        members = (each.get("items", each) for each in schemas.alternatives(schema))
        return any("contentMediaType" in each or each.get("format") == "binary" for each in members)

    fields = form.get("properties", {})
    for name in form.get("required", ()):
        if is_file(fields[name]):
            raise AuthorError(
                f"{label}: the route needs the file '{name}', and an agent cannot upload one. "
                "Write a tool that takes the file's content."
            )
    return form | {"properties": {name: field for name, field in fields.items() if not is_file(field)}}
