"""Backend tools for FastAPI."""

from .tools import Tools

__all__ = ["Tools"]
