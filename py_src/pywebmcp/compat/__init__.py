"""Lets a server file that was written for the official SDK or FastMCP run as a tools file."""


def install() -> None:
    """Make `mcp` and `fastmcp` importable."""
