import sys

from pydantic import BaseModel

from pywebmcp import tool


class Count(BaseModel):
    words: int
    platform: str


@tool
def count(text: str) -> Count:
    """Count the words in a text."""
    return Count(words=len(text.split()), platform=sys.platform)
