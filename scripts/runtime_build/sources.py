"""Lists the files that the runtime is made from."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LOADER = ROOT / "loader"
PACKAGE = ROOT / "py_src/pywebmcp"
PAGE_SUBPACKAGES = (
    "schema",
    "core",
    "mcp",
    "authoring",
    "protocol",
    "server",
    "tool_host",
    "browser",
    "compat",
)
SOURCE_SUFFIXES = (".py", ".js", ".mjs", ".ts", ".css", ".json", ".txt")


def page_sources() -> dict[str, bytes]:
    """Return the part of the package that runs in a page, by its path in the package."""
    paths = [
        PACKAGE / "__init__.py",
        PACKAGE / "page.py",
        *(path for layer in PAGE_SUBPACKAGES for path in (PACKAGE / layer).rglob("*.py")),
    ]
    return {path.relative_to(PACKAGE).as_posix(): path.read_bytes() for path in sorted(paths)}


def all_sources() -> dict[str, bytes]:
    """Return every file whose change could change the runtime."""
    paths = [path for folder in (LOADER, Path(__file__).resolve().parent) for path in folder.rglob("*")]
    paths += (PACKAGE / "devtools/builder").glob("*.py")
    paths = [path for path in paths if path.suffix in SOURCE_SUFFIXES and path.is_file()]
    paths += [ROOT / "pyproject.toml", ROOT / "LICENSE"]
    return page_sources() | {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in paths}
