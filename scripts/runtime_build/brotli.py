"""Writes the brotli copies that the tag helpers serve. They take a minute, so a clone goes without."""

import gzip
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pywebmcp.backend.static_files import BROTLI, ENTRY
from pywebmcp.devtools.builder.files import digest
from pywebmcp.devtools.builder.progress import report_progress
from pywebmcp.devtools.builder.runtime import STATIC

from .cache import cached
from .toolchain import program, run

FIRST_CALL_STAGES = ("start", "server", "jsonschema", "extension", "authoring")
FIRST_CALL = ("*.js", "pyodide.plain.wasm", *(f"{stage}.bin" for stage in FIRST_CALL_STAGES))
"""Each copy adds to the wheel, so the files that few pages load have none."""
SCRIPT = """
const { readFileSync, writeFileSync } = require("node:fs");
const { brotliCompressSync, constants } = require("node:zlib");
const [file, quality] = process.argv.slice(1);
const params = { [constants.BROTLI_PARAM_QUALITY]: Number(quality), [constants.BROTLI_PARAM_LGWIN]: 24 };
writeFileSync(file, brotliCompressSync(readFileSync(file), { params }));
"""


def write_brotli_copies(folder: Path = BROTLI, quality: int = 11) -> None:
    """An sdist has them all already, and so needs no Node.js."""
    files = [STATIC / ENTRY, *(file for name in FIRST_CALL for file in STATIC.glob(f"runtime/*/{name}"))]
    originals = {folder / f"{digest(file.read_bytes())}.br": file for file in files}
    folder.mkdir(exist_ok=True)
    present = set(folder.iterdir())
    for outdated in present - originals.keys():
        outdated.unlink()

    def write(copy: Path) -> None:
        unfinished = copy.with_suffix(".unfinished")
        unfinished.write_bytes(_compress(originals[copy], quality))
        unfinished.replace(copy)

    if missing := originals.keys() - present:
        report_progress("Compressing the runtime with brotli (about a minute, once)")
        with ThreadPoolExecutor() as pool:
            list(pool.map(write, missing))


def _compress(file: Path, quality: int) -> bytes:
    content = file.read_bytes()
    if file.suffix == ".bin":
        # Brotli cannot shrink compressed data, and the page expects gzip. Level 0 suits both.
        content = gzip.compress(gzip.decompress(content), compresslevel=0, mtime=0)

    def make(new: Path) -> None:
        (new / "br").write_bytes(content)
        command = [program("node"), "--eval", SCRIPT, str(new / "br"), str(quality)]
        run(command, f"Node.js could not compress {file.name}.")

    return (cached("brotli", [content, SCRIPT.encode(), bytes([quality])], make) / "br").read_bytes()
