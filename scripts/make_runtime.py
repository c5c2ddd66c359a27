"""Writes the runtime into the package, unless it is up to date. The build hook and a clone run this.

With --brotli it also writes the copies that a wheel holds.
"""

import sys
from pathlib import Path

if __name__ == "__main__":
    # The build hook runs before the package is installed.
    sys.path[:0] = [str(Path(__file__).parent), str(Path(__file__).parent.parent / "py_src")]
    from pywebmcp.devtools.builder.errors import BuildError
    from runtime_build.update import update

    try:
        update()
        if "--brotli" in sys.argv:
            from runtime_build.brotli import write_brotli_copies

            write_brotli_copies()
    except BuildError as error:
        sys.exit(str(error))
