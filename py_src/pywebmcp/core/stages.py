"""The stages in which a page loads Python: the files that each downloads, and the modules that it imports.

The build makes the archives from this table, and writes what it needs of it into boot.js.
"""

from typing import Literal, NamedTuple

StageName = Literal[
    "start", "server", "jsonschema", "extension", "authoring", "stdlib", "installer", "mcp", "http"
]


class Stage(NamedTuple):
    paths: tuple[str, ...] = ()
    """How the paths of its files begin, from site-packages."""
    imports: tuple[str, ...] = ()
    """The build traces what these import, so that a page can import a few modules in each task."""
    needs: tuple[StageName, ...] = ()
    """Other stages whose files it downloads too."""


STAGES: dict[StageName, Stage] = {
    # It also has the rest of this package, and each other library file that the start or the server imports.
    "start": Stage(imports=("pywebmcp.browser.entry_points",)),
    "server": Stage(
        paths=("pywebmcp/server/", "pywebmcp/mcp/", "pywebmcp/browser/forms/", "pywebmcp/schema/upgrade."),
        imports=("pywebmcp.server.page_server", "pywebmcp.browser.environment", "pywebmcp.schema.validator"),
        needs=("jsonschema",),
    ),
    "jsonschema": Stage(paths=("jsonschema", "referencing")),
    # A start from the snapshot links this, even if it needs no authoring.
    "extension": Stage(paths=("pydantic_core/_pydantic_core.",)),
    # It also has the other pinned wheels, and what they and `authoring` import of the standard library.
    "authoring": Stage(
        paths=("pywebmcp/authoring/", "pywebmcp/page."),
        imports=("pywebmcp.authoring.sources",),
        needs=("extension",),
    ),
    # The rest of the standard library. browser/deferred_modules.py gets it for an import that needs it.
    "stdlib": Stage(),
    # Only third-party packages import pydantic.v1.
    "installer": Stage(paths=("micropip", "pydantic/v1/"), needs=("stdlib",)),
    "mcp": Stage(paths=("pywebmcp/compat/", "mcp_types"), needs=("stdlib",)),
    "http": Stage(paths=("pywebmcp/browser/http/",), needs=("stdlib",)),
}
