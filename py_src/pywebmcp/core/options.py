"""Reads the window's options, the script tag's attributes and the argument into one set of options."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from .call import Json
from .errors import AuthorError
from .origins import Allowed

ATTRIBUTES = (
    "auto-initialize",
    "allowed-origins",
    "channel-id",
    "options",
    "boot",
    "python",
    "backend",
    "origin-trial",
    "thread",
    "user",
    "index",
    "instructions",
    "inspector",
)
_TAG_HELPER_ATTRIBUTES = ("files", "records")
_CHOICES = {
    "auto-initialize": ("true", "false"),
    "boot": ("lazy", "eager", "host"),
    "inspector": ("true", "false"),
}
_DEFAULT_CHANNELS = {"tabServer": "mcp-default", "iframeServer": "mcp-iframe"}
_IGNORED = ("installTestingShim", "nativeModelContextBehavior", "serverReadyRetryMs")
"""Options of @mcp-b/global that are accepted but have no effect here."""


@dataclass
class ServerOptions:
    channel: str
    enabled: bool = True
    allowed: Allowed | None = None
    """`None` selects the server's default."""
    setting: str = ""
    """The name of the option or attribute that set `allowed`, for messages."""


@dataclass
class Options:
    servers: dict[str, ServerOptions] = field(
        default_factory=lambda: {name: ServerOptions(channel) for name, channel in _DEFAULT_CHANNELS.items()}
    )
    errors: list[str] = field(default_factory=list)
    """With any of these, no transport starts."""
    warnings: list[str] = field(default_factory=list)
    instructions: str = ""

    def _members(self, value: Any, path: str, known: tuple[str, ...]) -> Json:
        if value is None:
            return {}
        if not isinstance(value, dict):
            self.errors.append(f"{path} must be an object")
            return {}
        for name in value:
            if name not in known and name not in _IGNORED:
                self.warnings.append(f'{path} has an unknown option, "{name}". It takes {", ".join(known)}.')
        return {name: item for name, item in value.items() if item is not None}

    def _origins(self, written: Any, path: str) -> Allowed | None:
        try:
            if isinstance(written, str):
                written = split_list(written, r"[,\s]+")
            if not isinstance(written, list) or not all(isinstance(origin, str) for origin in written):
                raise AuthorError("it must be a list of origins")
            return Allowed.of(written)
        except AuthorError as error:
            self.errors.append(f"{path} cannot be used: {error}")
            return None

    def _read_server(self, server: ServerOptions, value: Any, path: str) -> None:
        server.enabled = value is not False
        if isinstance(value, bool):
            return
        members = self._members(value, path, ("allowedOrigins", "channelId"))
        if "allowedOrigins" in members:
            server.setting = f"{path}.allowedOrigins"
            server.allowed = self._origins(members["allowedOrigins"], server.setting)
        server.channel = members.get("channelId", server.channel)
        if not isinstance(server.channel, str) or not server.channel:
            self.errors.append(f"{path}.channelId must be a string that is not empty")

    def read_object(self, value: Any, path: str) -> None:
        members = self._members(value, path, ("autoInitialize", "transport"))
        if not isinstance(members.get("autoInitialize", True), bool):
            self.warnings.append(f"{path}.autoInitialize must be true or false.")
        transport = self._members(
            members.get("transport"), f"{path}.transport", (*_DEFAULT_CHANNELS, "create")
        )
        # The loader keeps the function, and sends the string "function" in its place.
        if transport.get("create", "function") != "function":
            self.errors.append(f"{path}.transport.create must be a function")
        for name, server in self.servers.items():
            if name in transport:
                self._read_server(server, transport[name], f"{path}.transport.{name}")

    def read_attributes(self, attributes: dict[str, str]) -> None:
        for name, value in attributes.items():
            if name not in (*ATTRIBUTES, *_TAG_HELPER_ATTRIBUTES):
                known = ", ".join(ATTRIBUTES)
                self.warnings.append(f"data-webmcp-{name} is unknown. The attributes are {known}.")
            elif name in _CHOICES and value.strip().lower() not in ("", *_CHOICES[name]):
                self.warnings.append(
                    f'data-webmcp-{name} is "{value}". It takes {", ".join(_CHOICES[name])}.'
                )
        try:
            self.read_object(json.loads(attributes.get("options", "").strip() or "{}"), "data-webmcp-options")
        except ValueError as error:
            self.errors.append(f"data-webmcp-options is not JSON: {error}")
        self.instructions = attributes.get("instructions", "").strip()
        tab, iframe = self.servers.values()
        if channel := attributes.get("channel-id", "").strip():
            tab.channel, tab.enabled = channel, True
        if "allowed-origins" in attributes:
            tab.setting = "data-webmcp-allowed-origins"
            tab.allowed = self._origins(attributes["allowed-origins"], tab.setting)
            if not iframe.allowed:
                iframe.allowed, iframe.setting = tab.allowed, tab.setting


def split_list(written: str, separator: str = r"[,\n]") -> list[str]:
    """Return the trimmed, non-empty items of a list in an attribute."""
    return [item.strip() for item in re.split(separator, written) if item.strip()]


def read(window: Any, attributes: dict[str, str], argument: Any) -> Options:
    """Merge the sources key by key; later ones override earlier ones."""
    options = Options()
    options.read_object(window, "__webModelContextOptions")
    options.read_attributes(attributes)
    options.read_object(argument, "options")
    return options
