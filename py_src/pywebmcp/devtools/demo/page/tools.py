"""The demo page's Python tool. Its name, docstring and hints are all that an agent sees."""

import re
from difflib import get_close_matches
from typing import Annotated
from unicodedata import normalize

from js import document
from pydantic import Field

from pywebmcp import tool


@tool
def search_notes(word: Annotated[str, Field(min_length=1, examples=["pasport"])]) -> list[str]:
    """Find the notes that contain a word, even misspelt or in a longer one, and mark them on the board."""
    found = []
    for note in document.querySelectorAll("#board li"):
        if note.classList.toggle("found", contains(fold(note.textContent), fold(word))):
            found.append(note.textContent)
    return found


def fold(text: str) -> str:
    """Remove differences of case and of encoding: "é" may be one character, or "e" and an accent."""
    return normalize("NFKC", text).casefold()


def contains(text: str, word: str) -> bool:
    # Chinese and Japanese put no spaces between words, so an exact match counts anywhere.
    if word in text:
        return True
    # "e-mail" is one word and "milk/eggs" is two, so split both ways.
    words = text.split() + re.findall(r"\w+", text)
    return bool(get_close_matches(word, words, cutoff=0.75))
