"""Mirrors of Pyodide's distribution, and shared libraries to put in them."""

import hashlib
import json
import zipfile


def write_lock(folder, depends=None, abi="2026_0"):
    """List every wheel and zip file of a folder in its lock file."""
    packages = {}
    for path in [*folder.glob("*.whl"), *folder.glob("*.zip")]:
        name = path.name.partition("-")[0]
        packages[name] = {
            "file_name": path.name,
            "sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
            "depends": (depends or {}).get(name, []),
            "package_type": "package" if path.suffix == ".whl" else "shared_library",
        }
    (folder / "pyodide-lock.json").write_text(
        json.dumps({"info": {"abi_version": abi}, "packages": packages})
    )


def make_shared_library(folder, name, needs=()):
    """Write an empty WebAssembly side module, which links only if the libraries that it needs are there."""

    def sized(content):
        return bytes([len(content)]) + content

    needed = bytes([len(needs)]) + b"".join(sized(f"{each}.so".encode()) for each in needs)
    section = sized(b"dylink.0") + b"\1" + sized(bytes(4)) + b"\2" + sized(needed)
    with zipfile.ZipFile(folder / f"{name}-1.0.zip", "w") as archive:
        archive.writestr(f"{name}.so", b"\0asm\1\0\0\0\0" + sized(section))
