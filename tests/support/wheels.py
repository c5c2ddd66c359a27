"""Small wheels, for tests of the packages that tools files ask for."""

import zipfile


def make_wheel(folder, name, version="1.0", *, requires=(), source="", headers=(), tag="py3-none-any"):
    path = folder / f"{name}-{version}-{tag}.whl"
    info = f"{name}-{version}.dist-info"
    metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", *headers]
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr(f"{name}.py", source)
        wheel.writestr(f"{info}/METADATA", "\n".join(metadata + [f"Requires-Dist: {r}" for r in requires]))
        wheel.writestr(f"{info}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n")
        wheel.writestr(f"{info}/licenses/LICENSE", f"The terms of {name}.")
        wheel.writestr(f"{info}/RECORD", "")
    return path


def asking_for(*requirements):
    """Return the PEP 723 block of a tools file."""
    return f"# /// script\n# dependencies = {list(requirements)!r}\n# ///\n"
