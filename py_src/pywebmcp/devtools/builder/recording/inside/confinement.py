"""Makes this process look like a page's, and keeps a file from using the machine by accident. No sandbox."""

import errno
import importlib
import os
import platform
import sys
import sysconfig
import tempfile
import threading
from collections.abc import Iterable
from typing import Any

from .attempt import attempt

# By how their audit events begin.
REFUSED = {
    "asks for input": ("builtins.input",),
    "runs a program": ("os.system", "os.exec", "os.fork", "os.posix_spawn", "os.spawn", "subprocess."),
    "signals a process": ("os.kill",),
}
SOCKET_EVENTS = ("socket.bind", "socket.connect", "socket.send", "socket.get")
READING_EVENTS = ("open", "os.listdir", "os.scandir")
WRITING_EVENTS = """
    os.chdir os.chmod os.chown os.link os.mkdir os.remove os.rename os.rmdir os.symlink os.truncate os.utime
    shutil.rmtree sqlite3.connect
"""


class AccessRefused(FileNotFoundError):
    """Code that catches this goes on as in a page, which has neither the machine's files nor sockets."""


def confine(libraries: Iterable[str]) -> None:
    """Allow reading below these paths, and writing below the working folder."""
    # This finds its data by the real platform's name.
    sysconfig.get_config_vars()
    vars(sys).update(platform="emscripten", dont_write_bytecode=True, argv=[""])
    vars(os)["uname"] = lambda: os.uname_result(("Emscripten", "emscripten", "", "#1", "wasm32"))
    # It may have cached the machine's name.
    importlib.reload(platform)
    os.environ.clear()
    # Without these, Python would look the user up.
    os.environ.update(HOME="/home/pyodide", USER="web_user")
    tempfile.tempdir = folder = os.getcwd()
    writable = tuple(os.path.join(path, "") for path in [folder, os.path.abspath(os.devnull)])
    readable = writable + tuple(os.path.join(os.path.abspath(path), "") for path in libraries)
    writing_events, stat = frozenset(WRITING_EVENTS.split()), os.stat

    def check(path: object, allowed: tuple[str, ...]) -> None:
        if isinstance(path, str | bytes | os.PathLike):
            name = os.fsdecode(path)
            if not os.path.join(os.path.abspath(name.removeprefix("file:")), "").startswith(allowed):
                raise AccessRefused(errno.ENOENT, os.strerror(errno.ENOENT), name)

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in writing_events or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
            for path in arguments[: 1 if event == "open" else 2]:
                check(path, writable)
        elif event in READING_EVENTS:
            check(arguments[0], readable)
        elif event.startswith(SOCKET_EVENTS):
            raise AccessRefused(f"it uses a socket ({event}).")
        for action, events in REFUSED.items():
            if event.startswith(events):
                attempt.stop(f"its top level {action}, which the build does not allow.")

    def checked_stat(path: Any, **options: Any) -> os.stat_result:
        """It has no audit event, and libraries open the files that it finds."""
        check(path, readable)
        return stat(path, **options)

    vars(os)["stat"] = checked_stat
    # This has none in Python 3.11.
    setattr(threading.Thread, "start", lambda thread: attempt.stop("its top level starts a thread."))  # noqa: B010
    sys.addaudithook(audit)
