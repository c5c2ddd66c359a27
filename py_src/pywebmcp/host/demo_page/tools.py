"""The demo page's Python tool. Its name, docstring and hints are all that an agent sees."""

from difflib import get_close_matches
from typing import Annotated

from js import document
from pydantic import Field

from pywebmcp import tool


@tool
def search_notes(word: Annotated[str, Field(examples=["pasport"])]) -> list[str]:
    """Find the notes that hold a word, even a misspelt one, and mark them on the board."""
    found = []
    for note in document.querySelectorAll("#board li"):
        matches = get_close_matches(word.lower(), note.textContent.lower().split(), cutoff=0.75)
        if note.classList.toggle("found", bool(matches)):
            found.append(note.textContent)
    return found
