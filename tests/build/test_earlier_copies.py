"""A build removes earlier copies of the user's own packages, and nothing else."""

import gzip
import json

from pywebmcp.devtools.builder.earlier_packages import remove_earlier_packages
from pywebmcp.devtools.builder.files import read_tree
from pywebmcp.devtools.builder.output import Bundle


def add_index(bundle, archive, name, index):
    """Write an index as versions 0.1.0 and 0.2.0 did."""
    content = json.dumps(index).encode()
    header = json.dumps([[f"site-packages/pywebmcp/browser/{name}", len(content)]]).encode()
    bundle.add(archive, gzip.compress(header + b"\n" + content))


def test_own_wheels_of_earlier_versions_are_removed(tmp_path):
    old = Bundle()
    names = ["dropped", "my_local", "my_shop", "unchanged", "humanize", "pywebmcp"]
    paths = {name: old.add(f"{name}-1-py3-none-any.whl", name.encode()) for name in names}
    own = {name: paths[name] for name in ("dropped", "unchanged")}
    add_index(old, "authoring.bin", "own_packages.json", {"wheels": own, "install": list(paths.values())})
    by_requirement = {
        "My-Local @ file:///wheels/my_local-1-py3-none-any.whl": [paths["my_local"], paths["humanize"]],
        "my-shop": [paths["my_shop"]],
    }
    add_index(old, "installer.bin", "wheels.json", by_requirement)
    old.add("authoring.bin", b"damaged")
    old.files["runtime/mine/my_shop-1-py3-none-any.whl"] = b"not from a build"
    old.write(tmp_path)

    new = Bundle()
    new.own_packages = {"my-shop", "unchanged"}
    new.add("my_shop-2-py3-none-any.whl", b"new")
    new.add("unchanged-1-py3-none-any.whl", b"unchanged")
    new.write(tmp_path)
    remove_earlier_packages(new, tmp_path)
    removed = {paths[name] for name in ("dropped", "my_local", "my_shop")}
    assert read_tree(tmp_path).keys() == (old.files.keys() | new.files.keys()) - removed
    assert not any((tmp_path / path).parent.exists() for path in removed)
