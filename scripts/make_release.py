"""Fills a folder with what a release uploads: the sdist, the wheel, and an npm tarball of the bundle."""

import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from pywebmcp.core.version import VERSION
from pywebmcp.devtools.builder.assemble import assemble

ROOT = Path(__file__).parent.parent


def pack_bundle(out: Path) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    manifest = {
        "name": project["name"],
        "version": VERSION,
        "description": project["description"],
        "license": "SEE LICENSE IN LICENSES.txt",
        "types": "webmcp.d.ts",
        "unpkg": "webmcp.js",
    }
    bundle = assemble()
    bundle.files["LICENSES.txt"] = bundle.files[bundle.find("LICENSES.txt")]
    bundle.files["README.md"] = (ROOT / "README.md").read_bytes()
    bundle.files["package.json"] = json.dumps(manifest, indent=2).encode()
    with tempfile.TemporaryDirectory() as folder:
        bundle.write(Path(folder))
        subprocess.run(["npm", "pack", "--loglevel=warn", "--pack-destination", out], cwd=folder, check=True)


def main(out: Path) -> None:
    # An earlier version's files would be uploaded too.
    for earlier in out.glob("pywebmcp-*"):
        earlier.unlink()
    # This makes the wheel from the sdist, as pip does.
    subprocess.run([sys.executable, "-m", "build", "--outdir", out, ROOT], check=True)
    pack_bundle(out)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
