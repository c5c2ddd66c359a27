"""The `pywebmcp` command."""

import argparse
import contextlib
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from pywebmcp.core.version import VERSION

from .bridge.commands import add_commands
from .builder.assemble import assemble
from .builder.earlier_packages import remove_earlier_packages
from .builder.errors import BuildError
from .builder.finder import Finder
from .builder.project_settings import BuildSettings, read_build_settings
from .builder.rebuilding import Rebuilder
from .demo import server as demo
from .demo.tools_watcher import ToolsWatcher


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command. Each sets `run`, which takes the parsed arguments and returns the exit status."""
    parser = argparse.ArgumentParser(prog="pywebmcp", description="Make a web page an MCP server.")
    parser.add_argument("--version", action="version", version=f"pywebmcp {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    build = commands.add_parser("build", help="write the script and all that it loads into a static folder")
    build.add_argument("out", metavar="OUT", type=Path, nargs="?", help="default: the out setting, or dist")
    _add_bundle_options(build)
    build.set_defaults(run=_build)

    serve = commands.add_parser("demo", help="serve the demo page, or your own folder, on this machine")
    serve.add_argument(
        "folder",
        metavar="DIR",
        type=Path,
        nargs="?",
        help="a folder whose pages load /webmcp/webmcp.js",
    )
    serve.add_argument("--port", type=int, help=f"default: {demo.DEFAULT_PORT}, or a free one")
    serve.add_argument("--no-inspector", action="store_true", help="show pages as visitors get them")
    _add_bundle_options(serve)
    serve.set_defaults(run=_demo)

    add_commands(commands)

    arguments = parser.parse_args(argv)
    try:
        status: int = arguments.run(arguments)
    except (BuildError, OSError) as error:
        print(f"pywebmcp: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status


def _add_bundle_options(command: argparse.ArgumentParser) -> None:
    command.epilog = "--tools and --package add to [tool.pywebmcp] in the nearest pyproject.toml."
    command.add_argument(
        "--tools",
        metavar="FILE",
        type=_parse_paths,
        action="extend",
        default=[],
        help="run this tools file to record what it declares, and bundle the packages that it asks for; "
        "repeat it, or give a comma list, in the page's order",
    )
    command.add_argument(
        "--package",
        metavar="PATH",
        type=Path,
        action="append",
        default=[],
        help="bundle your own package, module, project folder or wheel; repeat it for more",
    )
    command.add_argument(
        "--pyodide-packages",
        metavar="URL_OR_DIR",
        help="a mirror of Pyodide's distribution, which has packages such as numpy and pandas",
    )


def _parse_paths(text: str) -> list[Path]:
    """Parse one path, or a comma-separated list as in data-webmcp-python."""
    if Path(text).exists():
        return [Path(text)]
    return [Path(part.strip()) for part in text.split(",") if part.strip()]


def _settings(arguments: argparse.Namespace) -> BuildSettings:
    """Options add to the project's lists, so that no command leaves out what the site needs."""
    settings = read_build_settings()
    settings.tools = _unique(settings.tools + arguments.tools)
    settings.packages = _unique(settings.packages + arguments.package)
    return settings


def _unique(paths: list[Path]) -> list[Path]:
    return list({path.resolve(): path for path in paths}.values())


def _build(arguments: argparse.Namespace) -> int:
    settings = _settings(arguments)
    out: Path = arguments.out or settings.out or Path("dist")
    if out.is_file() or out.suffix == ".py":
        raise BuildError(f"OUT must be a folder, not {out}. Each tools file needs its own --tools.")
    bundle = assemble(settings.tools, settings.packages, Finder(arguments.pyodide_packages))
    bundle.write(out)
    remove_earlier_packages(bundle, out)
    size = sum(map(len, bundle.files.values()))
    print(f"Wrote {out / 'webmcp.js'} and the files that it loads, {size / 1e6:.0f} MB in all.")
    print("Put this tag in your page, with the addresses that your site gives these files:")
    print(f"\n  {_tag(out, settings.tools)}")
    return 0


def _tag(out: Path, tools: list[Path]) -> str:
    """Return the tag for a site whose root is the folder that holds `out`."""
    root = Path(os.path.abspath(out)).parent

    def address(path: Path) -> str:
        path = Path(os.path.abspath(path))
        return "/" + quote(path.relative_to(root).as_posix() if path.is_relative_to(root) else path.name)

    python = f' data-webmcp-python="{", ".join(map(address, tools))}"' if tools else ""
    return f'<script src="{address(out / "webmcp.js")}"{python}></script>'


def _demo(arguments: argparse.Namespace) -> int:
    settings = _settings(arguments)
    # The demo serves the bundle at /webmcp/, so a folder of that name says where the site is.
    default = settings.out.parent if settings.out and settings.out.name == "webmcp" else demo.DEMO_PAGE
    folder: Path = arguments.folder or default
    if not folder.is_dir():
        raise BuildError(f"{folder} is not a folder. Name the folder that holds your page.")
    if missing := [path for path in settings.tools + settings.packages if not path.exists()]:
        raise BuildError(f"{missing[0]} does not exist. Give its path from the current folder.")
    watcher = ToolsWatcher(folder, settings.tools)
    rebuilder = Rebuilder(watcher.tools_files, settings.packages, Finder(arguments.pyodide_packages))
    with (
        demo.listen(folder, rebuilder.bundle, arguments.port, rebuilder.refresh) as server,
        watcher.running(),
    ):
        server.on_file = watcher.add_served
        server.opens_inspector = not arguments.no_inspector
        print(f"Serving at {server.url} (Ctrl+C stops it)", flush=True)
        if server.opens_inspector:
            print("Pages open the inspector. In an automated browser, call WebMCP.inspect().", flush=True)
        if arguments.port is None and server.server_port != demo.DEFAULT_PORT:
            print(f"Port {demo.DEFAULT_PORT} is in use, perhaps by another demo.", file=sys.stderr)
        with contextlib.suppress(KeyboardInterrupt):
            server.serve_forever()
    return 0
