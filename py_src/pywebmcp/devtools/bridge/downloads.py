"""Keeps a downloaded file under a name that is safe on every system, overwriting nothing."""

import os
import re
import shutil
from itertools import count
from pathlib import Path

_MAX_STEM_BYTES = 150
_MAX_SUFFIX_BYTES = 30
_WINDOWS_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[0-9¹²³]) *(\.|$)", re.IGNORECASE)


def safe_name(suggested: str) -> str:
    name = "".join(each if each.isprintable() and each not in '/\\<>:"|?*' else "_" for each in suggested)
    stem, suffix = os.path.splitext(name.lstrip(". -").rstrip(". "))
    name = (_cut(stem, _MAX_STEM_BYTES) + _cut(suffix, _MAX_SUFFIX_BYTES)).rstrip(". ") or "download"
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name


def keep(source: Path, folder: Path, suggested: str) -> Path:
    """Copies a file into the folder, and returns its path there. Raises `OSError`."""
    folder.mkdir(parents=True, exist_ok=True)
    stem, dot, suffixes = safe_name(suggested).partition(".")
    numbers = count(1)
    path = folder / f"{stem}{dot}{suffixes}"
    while True:
        try:
            # Exclusive creation also holds against another bridge, and follows no link.
            path.touch(exist_ok=False)
            break
        except FileExistsError:
            path = folder / f"{stem} ({next(numbers)}){dot}{suffixes}"
    try:
        shutil.copyfile(source, path)
    except OSError:
        path.unlink()
        raise
    return path


def _cut(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")
