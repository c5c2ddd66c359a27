"""Makes the small wheel that a page's own Pyodide installs. It has only what runs in a page."""

import tomllib

from packaging.requirements import Requirement

from pywebmcp.core.version import VERSION
from pywebmcp.devtools.builder.project_settings import BROWSER_ENVIRONMENT
from pywebmcp.devtools.builder.wheels import Archive, pack_wheel

from .sources import ROOT, page_sources


def page_wheel() -> Archive:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    fields = ["Metadata-Version: 2.1", "Name: pywebmcp", f"Version: {VERSION}"]
    for requirement in map(Requirement, project["dependencies"]):
        if not requirement.marker or requirement.marker.evaluate(BROWSER_ENVIRONMENT):
            fields.append(f"Requires-Dist: {requirement}")
    info = f"pywebmcp-{VERSION}.dist-info"
    files = {f"pywebmcp/{name}": content for name, content in page_sources().items()}
    files[f"{info}/METADATA"] = "".join(f"{field}\n" for field in fields).encode()
    files[f"{info}/licenses/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    return Archive(f"pywebmcp-{VERSION}-py3-none-any.whl", pack_wheel(files, info))
