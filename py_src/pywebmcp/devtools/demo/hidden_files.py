"""Decides which files of a served folder are hidden."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

PUBLIC_NAMES = (".well-known",)


def has_hidden_name(path: str) -> bool:
    """Whether any part of a decoded URL path is hidden. That includes `.` and `..`."""
    return _any_hidden(re.split(r"[/\\]", path))


def is_hidden(path: Path, folder: Path) -> bool:
    """Whether a path in the folder is hidden, or leads to something hidden by a link or a short name."""
    real_folder, real = Path(os.path.realpath(folder)), Path(os.path.realpath(path))
    # The folder itself may be inside a hidden one.
    shared = next((each for each in [real_folder, *real_folder.parents] if real.is_relative_to(each)), None)
    target = "/".join((real.relative_to(shared) if shared else real).parts)
    # With pnpm, each package in node_modules is a link into this folder.
    target = target.replace("node_modules/.pnpm/", "node_modules/")
    return _any_hidden(path.relative_to(folder).parts) or has_hidden_name(target)


def _any_hidden(names: Iterable[str]) -> bool:
    return any(name.startswith(".") and name not in PUBLIC_NAMES for name in names)
