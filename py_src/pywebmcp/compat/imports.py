"""The modules of `mcp` and `fastmcp` that a page has, and the finder that makes them."""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from .errors import unavailable

Members = dict[str, str]
"""For each name, the `module:attribute` that it stands for. Nothing is imported until a file uses it."""


def _from(module: str, names: str = "", **renamed: str) -> Members:
    attributes = {name: name for name in names.split()} | renamed
    return {name: f"{module}:{attribute}" for name, attribute in attributes.items()}


_MEDIA = _from(".content", "Image Audio")
_ICON = _from("mcp_types", "Icon")
_MESSAGES = _from("..authoring.content", "Message UserMessage AssistantMessage")
_ANSWERS = _from("..authoring.context", "AcceptedElicitation DeclinedElicitation CancelledElicitation")
_ELICITATION = _ANSWERS | _from(".context", "ElicitationResult")
_ERRORS = _from("..authoring.errors", "ToolError ResourceError ResourceNotFoundError")
_PROTOCOL_ERRORS = _from(".errors", "MCPError", McpError="MCPError")
_SECURITY = _from(".options", "ResourceSecurity DEFAULT_RESOURCE_SECURITY")
_SESSION = _from(".context", ServerSession="Session")
_LOGGING = _from("logging", get_logger="getLogger")
_TOOLS = _from(".components", "Tool", FunctionTool="Tool")
_PROMPTS = _from(".components", "Prompt", FunctionPrompt="Prompt")
_RESOURCES = (
    _from(".components", "Resource FunctionResource TextResource BinaryResource FileResource") | _SECURITY
)

_FASTMCP = _from(".fastmcp_server", "FastMCP") | _from(".fastmcp_context", "Context")
_FASTMCP_TOOLS = _TOOLS | _from(".content", "ToolResult")
_FASTMCP_PROMPTS = _PROMPTS | _from(".content", "Message PromptResult") | _from("mcp_types", "PromptMessage")
_FASTMCP_RESOURCES = (
    _RESOURCES
    | _from(".content", "ResourceContent ResourceResult")
    | _from(".components", FileResource="FastMCPFileResource")
)
_DEPENDENCIES = _from(".fastmcp_context", "get_context", CurrentContext="current_context")


def _sdk_package(package: str, server: Members) -> dict[str, Members]:
    return {
        package: server | _MEDIA | _ICON | _MESSAGES | _ELICITATION | _SECURITY,
        f"{package}.server": server,
        f"{package}.context": server,
        f"{package}.exceptions": _ERRORS,
        f"{package}.prompts": _PROMPTS | _MESSAGES,
        f"{package}.prompts.base": _PROMPTS | _MESSAGES,
        f"{package}.resources": _RESOURCES,
        f"{package}.resources.base": _RESOURCES,
        f"{package}.resources.types": _RESOURCES,
        f"{package}.tools": _TOOLS,
        f"{package}.tools.base": _TOOLS,
        f"{package}.utilities": {},
        f"{package}.utilities.logging": _LOGGING,
        f"{package}.utilities.types": _MEDIA,
    }


MODULES: dict[str, Members] = {
    "mcp": _PROTOCOL_ERRORS | _SESSION,
    "mcp.types": {},
    "mcp.shared": {},
    "mcp.shared.exceptions": _PROTOCOL_ERRORS,
    "mcp.server": _from(".sdk_server", "MCPServer FastMCP"),
    "mcp.server.elicitation": _ELICITATION,
    "mcp.server.session": _SESSION,
    "mcp.server.transport_security": _from("types", TransportSecuritySettings="SimpleNamespace"),
    **_sdk_package("mcp.server.mcpserver", _from(".sdk_server", "MCPServer") | _from(".context", "Context")),
    **_sdk_package("mcp.server.fastmcp", _from(".sdk_server", "FastMCP") | _from(".context", "Context")),
    "fastmcp": _FASTMCP,
    "fastmcp.dependencies": _DEPENDENCIES,
    "fastmcp.exceptions": _ERRORS
    | _PROTOCOL_ERRORS
    | _from(".errors", "PromptError ValidationError NotFoundError"),
    "fastmcp.prompts": _FASTMCP_PROMPTS | _from(".components", prompt="standalone_decorator"),
    "fastmcp.prompts.base": _FASTMCP_PROMPTS,
    "fastmcp.prompts.prompt": _FASTMCP_PROMPTS,
    "fastmcp.resources": _FASTMCP_RESOURCES | _from(".components", resource="standalone_resource"),
    "fastmcp.resources.base": _FASTMCP_RESOURCES,
    "fastmcp.resources.security": _SECURITY,
    "fastmcp.resources.types": _FASTMCP_RESOURCES,
    "fastmcp.server": _FASTMCP,
    "fastmcp.server.context": _FASTMCP | _ANSWERS,
    "fastmcp.server.dependencies": _DEPENDENCIES,
    "fastmcp.server.elicitation": _ANSWERS,
    "fastmcp.server.lifespan": _from(".lifespan", lifespan="composable"),
    "fastmcp.server.server": _FASTMCP,
    "fastmcp.tools": _FASTMCP_TOOLS | _from(".components", tool="standalone_decorator"),
    "fastmcp.tools.function_tool": _FASTMCP_TOOLS | _from(".components", tool="standalone_decorator"),
    "fastmcp.tools.base": _FASTMCP_TOOLS,
    "fastmcp.tools.tool": _FASTMCP_TOOLS,
    "fastmcp.utilities": {},
    "fastmcp.utilities.logging": _LOGGING,
    "fastmcp.utilities.types": _MEDIA | _from(".content", "File"),
}


class Finder(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        parent = name.rpartition(".")[0]
        if parent and getattr(sys.modules.get(parent), "__loader__", None) is not self:
            return None
        if parent and name not in MODULES:
            raise ImportError(unavailable(name), name=name)
        return ModuleSpec(name, self, is_package=True) if name in MODULES else None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_member, module.__name__)


def _member(module: str, name: str) -> Any:
    path = f"{module}.{name}"
    if name == "__all__":
        return import_module("mcp_types").__all__ if module == "mcp.types" else list(MODULES[module])
    if name.startswith("_"):
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    if source := MODULES[module].get(name):
        home, _, attribute = source.partition(":")
        return getattr(import_module(home, __package__), attribute)
    if path in MODULES:
        return import_module(path)
    if module == "mcp.types" or (module == "mcp" and hasattr(import_module("mcp_types"), name)):
        return getattr(import_module("mcp_types"), name)
    # `from … import` would replace the message of an `AttributeError`.
    raise ImportError(unavailable(path), name=module)
