"""Writes the runtime into the package, unless it is up to date. The build hook and a clone run this."""

import sys
from pathlib import Path

if __name__ == "__main__":
    # The build hook runs before the package is installed.
    sys.path[:0] = [str(Path(__file__).parent), str(Path(__file__).parent.parent / "py_src")]
    from pywebmcp.devtools.builder.errors import BuildError
    from runtime_build.update import update

    try:
        update()
    except BuildError as error:
        sys.exit(str(error))
