from collections.abc import Awaitable, Callable
from types import ModuleType
from typing import Any, Generic, Literal, ParamSpec, TypeVar, final, overload

_P = ParamSpec("_P")
_R = TypeVar("_R")

class JsProxy:
    js_id: int
    typeof: str

class JsBuffer(JsProxy):
    def to_bytes(self) -> bytes: ...

class JsCallable(JsProxy, Generic[_P, _R]):
    def __call__(self, *args: _P.args, **kwargs: _P.kwargs) -> _R: ...

class JsDoubleProxy(JsCallable[_P, _R]):
    def destroy(self) -> None: ...

class JsException(JsProxy, Exception):
    message: str
    name: str

@final
class JsNull:
    def __bool__(self) -> Literal[False]: ...

jsnull: JsNull

@overload
def create_proxy(function: Callable[_P, _R], /) -> JsDoubleProxy[_P, _R]: ...
@overload
def create_proxy(module: ModuleType, /) -> JsProxy: ...
def can_run_sync() -> bool: ...
def run_sync(awaitable: Awaitable[_R], /) -> _R: ...
def to_js(value: object, /) -> Any: ...
