"""The child process's script. It finds the libraries that the job allows, and ends when the build does."""

import os
import pickle
import shutil
import sys
import threading
import traceback
from importlib.machinery import ModuleSpec, PathFinder
from typing import NoReturn

FOLDER = os.getcwd()


class InstalledModules:
    """Putting their folders on `sys.path` would show a file all else that the user has installed."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return specs.get(name)


def leave() -> NoReturn:
    shutil.rmtree(FOLDER, ignore_errors=True)
    os._exit(0)


def leave_with_build(pipe: int) -> NoReturn:
    """The build keeps its end of the pipe open for as long as it lives."""
    os.read(pipe, 1)
    leave()


if __name__ == "__main__":
    try:
        job = pickle.load(sys.stdin.buffer)
        threading.Thread(target=leave_with_build, args=[os.dup(0)], daemon=True).start()
        specs = {name: PathFinder.find_spec(name, [folder]) for name, folder in job["installed"].items()}
        sys.meta_path.append(InstalledModules)
        from pywebmcp.devtools.builder.recording.inside.recorder import main

        main(job)
    except Exception:
        traceback.print_exc()
    finally:
        leave()
