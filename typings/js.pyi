"""The page's globals as Pyodide shows them to Python. Only what this project uses is declared.

`new X(...)` is written `X.new(...)`, `undefined` arrives as `None`, and `null` as the falsy `JsNull`.
A class marked `type_check_only` has no global of its name, so it can appear in annotations only.
"""

from collections.abc import Generator, Iterable, Iterator
from typing import Any, ClassVar, Generic, Self, TypeGuard, TypeVar, type_check_only

from pyodide.ffi import JsBuffer, JsNull, JsProxy

_T = TypeVar("_T")
_T_co = TypeVar("_T_co", covariant=True)
_K = TypeVar("_K")

# The language.

@type_check_only
class Prototype(JsProxy, Generic[_T_co]):
    def isPrototypeOf(self, value: object) -> TypeGuard[_T_co]: ...

@type_check_only
class Collection(JsProxy, Generic[_T_co]):
    """A read-only list of the DOM, such as a NodeList or a CSSRuleList."""

    length: int
    def __iter__(self) -> Iterator[_T_co]: ...

class Array(JsProxy, Generic[_T]):
    length: int
    @staticmethod
    def new() -> Array[Any]: ...
    @staticmethod
    def of(*items: _K) -> Array[_K]: ...
    @staticmethod
    def from_(items: Iterable[object], mapper: Function) -> Array[Any]: ...
    def join(self, separator: str) -> str: ...
    def pop(self) -> _T: ...
    def __iter__(self) -> Iterator[_T]: ...

class WeakSet(JsProxy, Generic[_T]):
    @staticmethod
    def new() -> WeakSet[Any]: ...
    def add(self, item: _T) -> Self: ...
    def has(self, item: _T) -> bool: ...

class Function(JsProxy):
    prototype: ClassVar[Function]
    call: Function
    def bind(self, receiver: object) -> Function: ...

class Promise(JsProxy, Generic[_T_co]):
    def __await__(self) -> Generator[Any, None, _T_co]: ...

@type_check_only
class PromiseSettledResult(JsProxy):
    status: str
    value: object
    reason: object

class RegExp(JsProxy):
    @classmethod
    def new(cls, pattern: str, flags: str) -> Self: ...
    def test(self, text: str) -> bool: ...

class JSON:
    @staticmethod
    def parse(text: str) -> Any: ...
    @staticmethod
    def stringify(value: object) -> str | None: ...

class Object:
    @staticmethod
    def getPrototypeOf(target: object) -> JsProxy: ...
    @staticmethod
    def getOwnPropertyDescriptor(target: object, name: str) -> JsProxy | None: ...

class Reflect:
    @staticmethod
    def get(target: object, name: str, receiver: object = ...) -> Any: ...
    @staticmethod
    def set(target: object, name: str, value: object, receiver: object = ...) -> bool: ...
    @staticmethod
    def apply(function: object, receiver: object, arguments: Array[Any]) -> Any: ...

def Boolean(value: object) -> bool: ...
def String(value: object) -> str: ...

# Events.

class Event(JsProxy):
    cancelBubble: bool
    defaultPrevented: bool
    isTrusted: bool
    target: EventTarget | JsNull
    @classmethod
    def new(cls, type: str, options: JsProxy = ...) -> Self: ...
    def composedPath(self) -> Array[EventTarget]: ...

class EventTarget(JsProxy):
    def dispatchEvent(self, event: Event) -> bool: ...

class AbortSignal(EventTarget): ...

class AbortController(JsProxy):
    signal: AbortSignal
    @classmethod
    def new(cls) -> Self: ...
    def abort(self, reason: object = ...) -> None: ...

# Nodes.

class Node(EventTarget):
    ELEMENT_NODE: ClassVar[int]
    TEXT_NODE: ClassVar[int]
    childNodes: Collection[Node]
    nodeType: int
    parentElement: Element | JsNull
    textContent: str
    def contains(self, other: Node) -> bool: ...

class DOMTokenList(JsProxy):
    def toggle(self, token: str, force: bool) -> bool: ...

class Element(Node):
    prototype: ClassVar[Prototype[Element]]
    classList: DOMTokenList
    id: str
    localName: str
    ownerDocument: Document
    def cloneNode(self) -> Self: ...
    def closest(self, selector: str) -> Element | JsNull: ...
    def getAttribute(self, name: str) -> str | JsNull: ...
    def matches(self, selector: str) -> bool: ...
    def querySelectorAll(self, selector: str) -> Collection[Element]: ...

class HTMLElement(Element):
    def click(self) -> None: ...
    def focus(self) -> None: ...

class HTMLFormElement(HTMLElement): ...

@type_check_only
class FormControl(HTMLElement):
    """What the elements of `form.elements` share. Check `localName` before relying on a member."""

    form: HTMLFormElement | JsNull
    labels: Collection[HTMLElement] | JsNull
    maxLength: int
    minLength: int
    readOnly: bool
    required: bool
    type: str
    value: str

class HTMLOptionElement(HTMLElement):
    selected: bool
    value: str

@type_check_only
class DocumentOrShadowRoot(Node):
    styleSheets: Collection[CSSStyleSheet]
    def querySelectorAll(self, selector: str) -> Collection[Element]: ...

class Document(DocumentOrShadowRoot):
    defaultView: Window
    def createElement(self, name: str) -> HTMLElement: ...

class ShadowRoot(DocumentOrShadowRoot): ...

# Style sheets.

class CSSRule(JsProxy):
    prototype: ClassVar[Prototype[CSSRule]]
    cssText: str

class CSSImportRule(CSSRule):
    prototype: ClassVar[Prototype[CSSImportRule]]
    styleSheet: CSSStyleSheet | JsNull

class CSSStyleSheet(JsProxy):
    cssRules: Collection[CSSRule]
    href: str | JsNull
    ownerNode: Node
    @classmethod
    def new(cls) -> Self: ...
    def insertRule(self, rule: str, index: int) -> int: ...
    def replaceSync(self, source: str) -> None: ...

# The network.

@type_check_only
class ReadResult(JsProxy):
    done: bool
    value: JsBuffer

class ReadableStreamDefaultReader(JsProxy):
    def read(self) -> Promise[ReadResult]: ...

class ReadableStream(JsProxy):
    def getReader(self) -> ReadableStreamDefaultReader: ...

class Response(JsProxy):
    body: ReadableStream
    ok: bool
    status: int
    def text(self) -> Promise[str]: ...

def fetch(
    url: str, options: JsProxy = ..., *, signal: AbortSignal = ..., cache: str = ...
) -> Promise[Response]: ...

# The window.

class Location(JsProxy):
    hostname: str

class Storage(JsProxy):
    def getItem(self, key: str) -> str | JsNull: ...

class Window(EventTarget):
    CSSImportRule: type[CSSImportRule]
    Element: type[Element]
    Event: type[Event]
    document: Document
    parent: Window
    length: int
    def fetch(self, url: str, options: JsProxy) -> Promise[Response]: ...

class console:
    @staticmethod
    def error(text: str) -> None: ...
    @staticmethod
    def log(text: str) -> None: ...
    @staticmethod
    def warn(text: str) -> None: ...

document: Document
globalThis: JsProxy
localStorage: Storage
location: Location
origin: str
window: Window
XMLHttpRequest: Any
