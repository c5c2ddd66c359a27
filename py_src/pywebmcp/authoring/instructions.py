"""A tools file's part of MCP's `instructions`."""

from ..core.catalogue import catalogue
from . import modules


def add(text: str) -> None:
    """Add a server's instructions. They are taken back if the source that is running fails."""
    catalogue.add_instructions(text)
    modules.on_failure(lambda: catalogue.remove_instructions(text))
