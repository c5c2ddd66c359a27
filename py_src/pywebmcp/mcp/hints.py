"""Expresses WebMCP's `consequentialHint` in MCP's terms, since official clients drop unknown annotations."""

from ..core.call import Json

_META_KEY = "webmcp/consequentialHint"


def translate_consequential_hint(tool: Json) -> Json:
    """Add `destructiveHint` and a `_meta` entry to a consequential tool, unless its author set them."""
    annotations, meta = tool.get("annotations"), tool.get("_meta")
    if not isinstance(annotations, dict) or annotations.get("consequentialHint") is not True:
        return tool
    if annotations.get("destructiveHint") is None:
        annotations = {**annotations, "destructiveHint": True}
    return {
        **tool,
        "annotations": annotations,
        "_meta": {_META_KEY: True, **(meta if isinstance(meta, dict) else {})},
    }
