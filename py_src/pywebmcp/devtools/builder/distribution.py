"""Makes a bundle's copy of this package's wheel, for a page with its own Pyodide, and its licence file."""

import io
import zipfile
from importlib import metadata
from pathlib import Path

from pywebmcp.core.version import VERSION

from .bytecode import PACKAGE
from .cache import read_tree
from .wheels import pack_wheel

WHEEL_NAME = f"pywebmcp-{VERSION}-py3-none-any.whl"
NOTICES = Path(__file__).parent / "licences"

# A wheel carries the loader inside the package, and a checkout has it at the top.
LOADER = PACKAGE / "loader" if (PACKAGE / "loader").is_dir() else PACKAGE.parent.parent / "loader"


def own_wheel() -> bytes:
    """Return this installation as a wheel again, since pip keeps no copy of the one that it installed."""
    installed = metadata.distribution("pywebmcp")
    info = f"pywebmcp-{VERSION}.dist-info"
    files = {f"pywebmcp/{name}": content for name, content in read_tree(PACKAGE).items()}
    files |= {f"pywebmcp/loader/{name}": content for name, content in read_tree(LOADER).items()}
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        files[f"{info}/{name}"] = (installed.read_text(name) or "").encode()
    return pack_wheel(files, info)


def licences(wheels: dict[str, bytes]) -> bytes:
    """Return in one text the licences of the interpreter and of these wheels."""
    texts = read_tree(NOTICES)
    for filename, content in wheels.items():
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                inside = name.partition(".dist-info/")[2].upper()
                if inside.startswith(("LICEN", "COPYING", "NOTICE")) and not name.endswith("/"):
                    texts[f"{filename}: {name.partition('/')[2]}"] = archive.read(name)
    rule = "=" * 79
    return b"\n\n".join(f"{rule}\n{title}\n{rule}\n\n".encode() + text for title, text in texts.items())
