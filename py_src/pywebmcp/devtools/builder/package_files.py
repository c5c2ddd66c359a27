"""Lists the files of a `--package` folder that visitors may read."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from .gitignore import Rule, ignoring_file, inherited_rules, rules_in
from .output import is_bundle_part

CLUTTER = re.compile(r"\..*|__pycache__|node_modules|.*\.(pyc|egg-info)")
ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")


@dataclass
class Listing:
    """All paths are absolute, and only a link's own name is a link."""

    files: list[Path] = field(default_factory=list)
    left_out: dict[Path, str] = field(default_factory=dict)
    """The reason for each omission that the author may not expect."""


def list_files(folder: Path, roots: list[Path]) -> Listing:
    """List what is in the roots, which are the resolved folder itself or paths inside it."""
    listing = Listing()
    links = []

    def walk(parent: Path, rules: list[Rule]) -> None:
        rules = rules + rules_in(parent)
        for path in children(parent):
            if not any(path.is_relative_to(root) or root.is_relative_to(path) for root in roots):
                continue
            if file := ignoring_file(path, rules):
                listing.left_out[path] = f"{file} ignores it"
            elif path.resolve() != path:
                links.append(path)
            elif path.is_dir():
                walk(path, rules)
            elif path.is_file():
                listing.files.append(path)

    walk(folder, inherited_rules(folder))
    # A link can only repeat what is published anyway, so no rule above can be got round.
    published = list(listing.files)
    for link in links:
        target = link.resolve()
        copies = [link / file.relative_to(target) for file in published if file.is_relative_to(target)]
        if copies and not link.is_relative_to(target):
            listing.files += copies
        else:
            listing.left_out[link] = "it links to something that is hidden, ignored or outside the package"
    listing.files.sort()
    return listing


def children(folder: Path) -> Iterator[Path]:
    """Yield what a folder holds, without hidden files, caches, virtual environments and built bundles."""
    for path in sorted(folder.iterdir()):
        is_environment = any(os.path.exists(path / marker) for marker in ENVIRONMENT_MARKERS)
        if os.path.exists(path) and not (
            CLUTTER.fullmatch(path.name) or is_environment or is_bundle_part(path)
        ):
            yield path
