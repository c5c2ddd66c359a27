"""Reads Git's ignore rules. A .gitignore counts without Git or a repository too, as in a Docker build."""

import contextlib
import os
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec


@dataclass(frozen=True)
class Rule:
    file: Path
    base: Path
    """The folder that the pattern is relative to."""
    pattern: re.Pattern[str]
    ignores: bool

    def matches(self, path: Path) -> bool:
        name = path.relative_to(self.base).as_posix() + ("/" if path.is_dir() else "")
        # pathspec's patterns also match all that is in a matching folder, but Git judges each entry itself.
        return any(match.end() == len(name) for match in self.pattern.finditer(name))


def ignoring_file(path: Path, rules: list[Rule]) -> Path | None:
    """Return the file whose rule ignores this entry of a folder. The last rule that matches decides."""
    rule = next((rule for rule in reversed(rules) if rule.matches(path)), None)
    return rule.file if rule and rule.ignores else None


def rules_in(folder: Path) -> list[Rule]:
    return list(_read(folder / ".gitignore", folder))


def inherited_rules(folder: Path) -> list[Rule]:
    """Return the rules that apply to a folder, other than those of its own .gitignore."""
    repository = next((each for each in [folder, *folder.parents] if (each / ".git").exists()), None)
    parents = [each for each in reversed(folder.parents) if each.is_relative_to(repository or folder.anchor)]
    rules = [rule for parent in parents for rule in rules_in(parent)]
    if not repository:
        return rules
    config = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"))
    files = [
        _git(repository, "config", "--path", "core.excludesFile") or config / "git/ignore",
        _git(repository, "rev-parse", "--git-path", "info/exclude") or ".git/info/exclude",
    ]
    return [rule for file in files for rule in _read(repository / file, repository)] + rules


def _git(repository: Path, *arguments: str) -> str:
    try:
        result = subprocess.run(["git", *arguments], cwd=repository, capture_output=True)
    except FileNotFoundError:
        return ""
    return os.fsdecode(result.stdout).strip()


def _read(file: Path, base: Path) -> Iterator[Rule]:
    for line in file.read_text("utf-8-sig", "surrogateescape").splitlines() if os.path.isfile(file) else ():
        # As in Git, a malformed line matches nothing, and `a/**` matches what is in `a` but not `a` itself.
        with contextlib.suppress(ValueError, re.error):
            for each in GitIgnoreSpec.from_lines([re.sub(r"/\*\*(?=/? *$)", "/**/*", line)]).patterns:
                if each.regex and each.include is not None:
                    yield Rule(file, base, re.compile(str(each.regex.pattern)), each.include)
