"""The command line of `bridge`, `list` and `call`. It loads without the `bridge` extra."""

import argparse
import asyncio
import math
import os
import signal
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from pywebmcp.devtools.bridge import addresses
from pywebmcp.devtools.bridge.terminal import escape_controls, log_to_stderr
from pywebmcp.devtools.client.messages import PageError, RequestFailed, parse_arguments

if TYPE_CHECKING:
    from pywebmcp.devtools.bridge.settings import Settings

T = TypeVar("T")
Command = Callable[[argparse.Namespace, "Settings"], Coroutine[Any, Any, int]]

_NOT_WITH_ATTACH = {
    "browser": "that browser is already running",
    "profile": "that browser has its own profile",
    "downloads": "that browser's own settings say where downloads go",
}


def add_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    def add(name: str, summary: str, command: Command) -> argparse.ArgumentParser:
        parser = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        parser.set_defaults(run=lambda arguments: _run(name, command, _checked(parser, arguments)))
        _add_page_options(parser)
        return parser

    bridge = add("bridge", "serve a page's tools to an MCP client on stdio", _bridge)
    bridge.add_argument(
        "--fixed-tools",
        action="store_true",
        help="offer one tool that lists the page's and one that calls them, for clients that list only once",
    )
    bridge.add_argument(
        "--navigation",
        action="store_true",
        help="also offer open_page, go_back, reload_page and read_page, within the allowed origins",
    )
    listing = add("list", "show a page's tools, and warn of what clients would refuse", _list)
    listing.add_argument("--json", action="store_true", help="print the result of tools/list")
    listing.add_argument("--strict", action="store_true", help="exit with status 1 on any warning")
    call = add("call", "call one of a page's tools", _call)
    call.add_argument("tool", metavar="TOOL", help="the tool's name")
    call.add_argument(
        "arguments",
        metavar="JSON",
        nargs="?",
        default="{}",
        type=_argument_type(lambda text: parse_arguments(sys.stdin.buffer.read() if text == "-" else text)),
        help="the arguments as a JSON object, or - to read them from stdin",
    )
    call.add_argument("--json", action="store_true", help="print the whole result of tools/call")


def _add_page_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL", type=_argument_type(addresses.page_url), help="the page")
    parser.add_argument("--browser", metavar="PATH", help="the Chrome or Chromium to use")
    parser.add_argument(
        "--headed", action="store_true", help="show the browser's window, and leave its dialogs to you"
    )
    parser.add_argument(
        "--profile", metavar="DIR", type=_argument_type(_directory), help="keep cookies and storage in DIR"
    )
    parser.add_argument(
        "--attach",
        metavar="URL",
        type=_argument_type(_debugging_url),
        help="use a Chrome that was started for debugging, such as localhost:9222",
    )
    parser.add_argument("--ignore-https-errors", action="store_true", help="accept a development certificate")
    parser.add_argument(
        "--downloads", metavar="DIR", type=_argument_type(_directory), help="keep the page's downloads in DIR"
    )
    parser.add_argument(
        "--allow-origin",
        metavar="ORIGIN",
        action="extend",
        default=[],
        type=_argument_type(lambda text: [addresses.typed_origin(each) for each in text.split(",")]),
        help="also offer the tools of this origin if the page moves there; may be repeated",
    )
    parser.add_argument("--channel", metavar="ID", help="the page's channel id, if it cannot be found out")
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=_argument_type(_seconds),
        default=30,
        help="how long the page may take to load or to answer (default: 30)",
    )


def _checked(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> argparse.Namespace:
    for option, reason in _NOT_WITH_ATTACH.items():
        if arguments.attach and getattr(arguments, option):
            parser.error(f"--{option} does not go with --attach: {reason}. Leave one of them out.")
    return arguments


def _argument_type(parse: Callable[[str], T]) -> Callable[[str], T]:
    """Wraps a parser so that argparse shows the message of its `ValueError`, which it otherwise hides."""

    def convert(text: str) -> T:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


def _directory(text: str) -> Path:
    # An MCP client starts the bridge without a shell, so nothing has expanded ~ yet.
    path = Path(os.path.expanduser(text)).resolve()
    if not text.strip() or (path.exists() and not path.is_dir()):
        raise ValueError(f"{text!r} is not a directory. Name one for the browser to keep its data in.")
    return path


def _debugging_url(text: str) -> str:
    """A browser's WebSocket URL, or the HTTP origin that tells it."""
    address = text.strip()
    address = f"127.0.0.1:{address}" if address.isdecimal() else address
    with suppress(ValueError):
        parts = urlsplit(address if "://" in address else f"http://{address}")
        if parts.hostname and parts.port != 0 and (parts.port or "://" in address):
            if parts.scheme in ("http", "https"):
                return f"{parts.scheme}://{parts.netloc}"
            if parts.scheme in ("ws", "wss") and not parts.path.startswith("/devtools/page/"):
                return parts.geturl()
    raise ValueError(
        f"{text!r} is not a browser's debugging address. Write it as 9222, localhost:9222 or "
        "ws://localhost:9222/devtools/browser/ID."
    )


def _seconds(text: str) -> float:
    try:
        seconds = float(text.strip().removesuffix("s"))
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= 86400:
        raise ValueError(f"{text!r} is not a time. Give seconds, above 0 and at most 86400.")
    return seconds


def _run(name: str, command: Command, arguments: argparse.Namespace) -> int:
    try:
        needed = ["playwright", "mcp_types", *(["websockets"] if arguments.attach else [])]
        if not all(map(find_spec, needed)):
            raise PageError(f'`{name}` needs the bridge extra. In a clone, run: pip install ".[bridge]"')
        from pywebmcp.devtools.bridge.chrome import Launch
        from pywebmcp.devtools.bridge.settings import Settings

        launch = Launch(
            arguments.browser,
            arguments.headed,
            arguments.profile,
            arguments.attach,
            arguments.ignore_https_errors,
        )
        origins = frozenset(arguments.allow_origin)
        settings = Settings(
            arguments.url,
            launch,
            origins,
            arguments.channel,
            arguments.timeout,
            downloads=arguments.downloads,
        )
        log_to_stderr(include_errors=command is _bridge)
        return asyncio.run(command(arguments, settings))
    except (PageError, RequestFailed) as error:
        # The loader's own errors already begin with the name.
        print(f"pywebmcp: {escape_controls(str(error).removeprefix('pywebmcp: '))}", file=sys.stderr)
        return 1


async def _bridge(arguments: argparse.Namespace, settings: "Settings") -> int:
    from pywebmcp.devtools.bridge.server import serve

    # Reading stdin cannot be interrupted, so Ctrl-C kills the process. Playwright then closes the browser.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return await serve(settings, fixed_tools=arguments.fixed_tools, navigation=arguments.navigation)


async def _list(arguments: argparse.Namespace, settings: "Settings") -> int:
    from pywebmcp.devtools.bridge.shell import list_tools

    return await list_tools(settings, as_json=arguments.json, strict=arguments.strict)


async def _call(arguments: argparse.Namespace, settings: "Settings") -> int:
    from pywebmcp.devtools.bridge.shell import call_tool

    return await call_tool(settings, arguments.tool, arguments.arguments, as_json=arguments.json)
