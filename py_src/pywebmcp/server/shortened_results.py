"""Decides whether a tool's result can be answered while its long strings stay in the loader."""

from typing import Any

from ..core.limits import readable
from ..core.results import is_result
from ..protocol.messages import ShortenedResult

# One UTF-16 code unit of JSON text is at most this long in UTF-8.
_MAX_BYTES_PER_CHARACTER = 3


def fits(message: ShortenedResult, room: int) -> bool:
    """Whether the full result surely takes no more bytes than this. Near the limit, it has to be measured."""
    # A string is sent twice: as text, and as structured content.
    copies = 2 if message["json"].startswith('"') else 1
    return message["fullLength"] * _MAX_BYTES_PER_CHARACTER * copies <= room


def needs_long_strings(value: Any, placeholder_prefix: str, has_output_schema: bool) -> bool:
    """Whether the server would check one of the missing strings, or make it part of another string."""
    if isinstance(value, str):
        return has_output_schema
    if not is_result(value):
        # The whole value is written as the result's text.
        return True
    # Earlier revisions of MCP get a link as a line of text.
    parts = [
        block
        for block in value["content"]
        if isinstance(block, dict) and block.get("type") == "resource_link"
    ]
    if has_output_schema:
        parts.append(value.get("structuredContent"))
    return placeholder_prefix in readable(parts)
