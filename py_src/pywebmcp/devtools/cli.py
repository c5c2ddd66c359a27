"""The `pywebmcp` command."""

import argparse
import contextlib
import sys
from collections.abc import Sequence
from pathlib import Path

from pywebmcp.core.version import VERSION

from .bridge.commands import add_commands
from .builder.assemble import assemble
from .builder.distribution import WHEEL_NAME
from .builder.earlier_packages import remove_earlier_packages
from .builder.errors import BuildError
from .builder.finder import Finder
from .builder.rebuilding import Rebuilder
from .demo import server as demo
from .demo.tools_watcher import ToolsWatcher


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command. Each sets `run`, which takes the parsed arguments and returns the exit status."""
    parser = argparse.ArgumentParser(prog="pywebmcp", description="Make a web page an MCP server.")
    parser.add_argument("--version", action="version", version=f"pywebmcp {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    build = commands.add_parser("build", help="write the script and all that it loads into a static folder")
    build.add_argument("out", metavar="OUT", type=Path, nargs="?", default="dist", help="default: dist")
    _add_bundle_options(build)
    build.set_defaults(run=_build)

    serve = commands.add_parser("demo", help="serve the demo page, or your own folder, on this machine")
    serve.add_argument(
        "folder",
        metavar="DIR",
        type=Path,
        nargs="?",
        default=demo.DEMO_PAGE,
        help="a folder whose pages load /webmcp/webmcp.js",
    )
    serve.add_argument("--port", type=int, help=f"default: {demo.DEFAULT_PORT}, or a free one")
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


def _build(arguments: argparse.Namespace) -> int:
    out: Path = arguments.out
    if out.is_file() or out.suffix == ".py":
        raise BuildError(f"OUT must be a folder, not {out}. Each tools file needs its own --tools.")
    bundle = assemble(arguments.tools, arguments.package, Finder(arguments.pyodide_packages))
    bundle.write(out)
    remove_earlier_packages(bundle, out)
    print(f"Wrote {out / 'webmcp.js'} and the files that it loads.")
    print(f"For a page that has its own Pyodide, the wheel is {out / bundle.find(WHEEL_NAME)}")
    return 0


def _demo(arguments: argparse.Namespace) -> int:
    folder: Path = arguments.folder
    if not folder.is_dir():
        raise BuildError(f"{folder} is not a folder. Name the folder that holds your page.")
    rebuilder = Rebuilder(arguments.tools, arguments.package, Finder(arguments.pyodide_packages))
    watcher = ToolsWatcher(folder, arguments.tools)
    with (
        demo.listen(folder, rebuilder.bundle, arguments.port, rebuilder.refresh) as server,
        watcher.running(),
    ):
        server.on_file = watcher.add_served
        print(f"Serving at {server.url} (Ctrl+C stops it)", flush=True)
        if arguments.port is None and server.server_port != demo.DEFAULT_PORT:
            print(f"Port {demo.DEFAULT_PORT} is in use, perhaps by another demo.", file=sys.stderr)
        with contextlib.suppress(KeyboardInterrupt):
            server.serve_forever()
    return 0
