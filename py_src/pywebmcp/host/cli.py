"""The `pywebmcp` command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from pywebmcp.core.version import VERSION

from .builder.assemble import assemble
from .builder.errors import BuildError


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command. Each sets `run`, which takes the parsed arguments and returns the exit status."""
    parser = argparse.ArgumentParser(prog="pywebmcp", description="Make a web page an MCP server.")
    parser.add_argument("--version", action="version", version=f"pywebmcp {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    build = commands.add_parser("build", help="write the script and all that it loads into a static folder")
    build.add_argument("out", metavar="OUT", type=Path, nargs="?", default="dist", help="default: dist")
    build.set_defaults(run=_build)

    arguments = parser.parse_args(argv)
    try:
        status: int = arguments.run(arguments)
    except (BuildError, OSError) as error:
        print(f"pywebmcp: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status


def _build(arguments: argparse.Namespace) -> int:
    assemble().write(arguments.out)
    print(f"Wrote {arguments.out / 'webmcp.js'} and the files that it loads.")
    return 0
