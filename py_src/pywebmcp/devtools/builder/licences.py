"""Collects the licences of what a bundle holds."""

import io
import zipfile
from collections.abc import Iterable, Mapping

from .wheels import Archive


def licences_in(archives: Iterable[Archive]) -> dict[str, bytes]:
    """Return the text of each licence, by a title."""
    texts = {}
    for archive in archives:
        with zipfile.ZipFile(io.BytesIO(archive.content)) as files:
            for name in files.namelist():
                inside = name.partition(".dist-info/")[2].upper()
                if inside.startswith(("LICEN", "COPYING", "NOTICE")) and not name.endswith("/"):
                    texts[f"{archive.filename}: {name.partition('/')[2]}"] = files.read(name)
    return texts


def join_licences(texts: Mapping[str, bytes]) -> bytes:
    rule = "=" * 79
    return b"\n\n".join(f"{rule}\n{title}\n{rule}\n\n".encode() + text for title, text in texts.items())
