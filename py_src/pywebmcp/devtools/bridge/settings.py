"""Which page the bridge opens, and how."""

from dataclasses import dataclass, field
from pathlib import Path

from pywebmcp.devtools.bridge import chrome


@dataclass(frozen=True)
class Settings:
    url: str
    launch: chrome.Launch = field(default_factory=chrome.Launch)
    allowed_origins: frozenset[str] = frozenset()
    channel: str | None = None
    timeout: float = 30
    init_script: str | None = None
    """JavaScript that runs before each document's own scripts."""
    downloads: Path | None = None
    """The folder that keeps the page's downloads."""
    shows_output: bool = False
    """Whether what the page prints and logs goes to stderr."""
