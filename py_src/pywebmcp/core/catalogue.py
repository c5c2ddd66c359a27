"""What this interpreter's Python code has declared, kept whether or not a page is there to register it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from .call import Call, Json

Kind = Literal["tool", "resource", "prompt"]
Handler = Callable[[Any, Call], None]
"""Takes the arguments and finishes the call, now or later, with a JSON value or an `Exception`."""


@dataclass(frozen=True, eq=False)
class Declaration:
    """A tool, resource or prompt whose callbacks are Python.

    `descriptor` is the descriptor that a page would register, without its callbacks:

    | kind     | `descriptor`                                                     | `handlers`         |
    |----------|------------------------------------------------------------------|--------------------|
    | tool     | name, description, title, inputSchema, outputSchema, annotations | `execute`          |
    | resource | uri (or a template), name, title, description, mimeType          | `read`, `complete` |
    | prompt   | name, title, description, argsSchema                             | `get`, `complete`  |

    `execute` and `get` take the arguments, which they check themselves, and return MCP's result. `read` takes
    `{"uri", "params"}` and returns `{"contents"}`. `complete` takes `{"name", "value", "arguments"}` and
    returns a list of strings.
    """

    kind: Kind
    descriptor: Json
    handlers: Mapping[str, Handler]
    timeout: float | None = None
    """How many seconds a call may run."""
    place: str = ""
    """The file and line that declared it."""

    @property
    def key(self) -> str:
        return str(self.descriptor["uri" if self.kind == "resource" else "name"])


class Registrar(Protocol):
    """Registers declarations with the running page."""

    def register(self, declaration: Declaration) -> None:
        """Register it, or raise `AuthorError`."""

    def unregister(self, declaration: Declaration) -> None: ...

    def resource_updated(self, uri: str) -> None: ...


class Catalogue:
    def __init__(self) -> None:
        self.declarations: dict[tuple[Kind, str], Declaration] = {}
        self.registrar: Registrar | None = None
        self.instructions: list[str] = []
        self.on_instructions_changed: Callable[[], object] = lambda: None

    def add(self, declaration: Declaration) -> None:
        """Declare something. Declaring a name again replaces it, as defining a function again does."""
        self.remove(declaration.kind, declaration.key)
        if self.registrar:
            self.registrar.register(declaration)
        self.declarations[declaration.kind, declaration.key] = declaration

    def remove(self, kind: Kind, key: str) -> bool:
        """Remove a declaration, and say whether there was one."""
        declaration = self.declarations.pop((kind, key), None)
        if declaration and self.registrar:
            self.registrar.unregister(declaration)
        return declaration is not None

    def add_instructions(self, text: str) -> None:
        self.instructions.append(text)
        self.on_instructions_changed()

    def remove_instructions(self, text: str) -> None:
        self.instructions.remove(text)
        self.on_instructions_changed()

    def resource_updated(self, uri: str) -> None:
        if self.registrar:
            self.registrar.resource_updated(uri)


catalogue = Catalogue()
