"""The demo page's Python tool. Its name, docstring and hints are all that an agent sees."""

import re
from difflib import get_close_matches
from typing import Annotated
from unicodedata import normalize

from js import document
from pydantic import Field

from pywebmcp import tool


@tool
def search_notes(words: Annotated[str, Field(min_length=1, examples=["pasport"])]) -> list[str]:
    """Find the notes that have all the words, even misspelt or in longer ones, and mark them on the board."""
    wanted, found = fold(words).split(), []
    for note in document.querySelectorAll("#board li"):
        matches = bool(wanted) and all(contains(fold(note.textContent), word) for word in wanted)
        if note.classList.toggle("found", matches):
            found.append(note.textContent)
    return found


def fold(text: str) -> str:
    """Remove case and accents. The marks of scripts such as Japanese and Hindi make other words, and stay."""
    return normalize("NFC", re.sub(r"[\u0300-\u036f]", "", normalize("NFKD", text).casefold()))


def contains(text: str, word: str) -> bool:
    # Chinese and Japanese put no spaces between words, so an exact match counts anywhere.
    if word in text:
        return True
    # "e-mail" is one word and "milk/eggs" is two, so split both ways.
    words = text.split() + re.findall(r"\w+", text)
    return bool(get_close_matches(word, words, cutoff=0.75))
