"""Links in the Markdown files, and the pages that the source names, lead somewhere."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CODE_BLOCK = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
RELATIVE_LINK = re.compile(r"\]\((?!\w+:)([^)\s]+)\)")
NAMED_PAGE = re.compile(r"\bdocs/[\w-]+\.md(?:#[\w-]+)?")


def tracked(*patterns):
    names = subprocess.check_output(["git", "ls-files", "-z", *patterns], cwd=ROOT, encoding="utf-8")
    return [ROOT / name for name in names.split("\0") if name]


def prose(path):
    return CODE_BLOCK.sub("", path.read_text("utf-8"))


def anchors(path):
    """The anchors that GitHub gives to the file's headings."""
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def exists(link, source):
    name, _, anchor = link.partition("#")
    target = source.parent / name if name else source
    return target.exists() and (not anchor or anchor in anchors(target))


pytestmark = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="Git lists the files to check")


def test_every_relative_link_and_anchor_exists():
    links = [(link, path) for path in tracked("*.md") for link in RELATIVE_LINK.findall(prose(path))]
    assert links
    assert [(link, path) for link, path in links if not exists(link, path)] == []


def test_every_page_that_the_source_names_exists():
    sources = tracked("*.py", "*.js", "*.mjs", "*.ts", "*.html", "*.toml", "Makefile")
    pages = [(page, path) for path in sources for page in NAMED_PAGE.findall(path.read_text("utf-8"))]
    assert pages
    assert [(page, path) for page, path in pages if not exists(page, ROOT / "README.md")] == []
