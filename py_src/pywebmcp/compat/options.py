"""The options that each library's file may pass. Any other is refused, since it could change a result."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from ..core.call import Json
from ..core.errors import AuthorError
from .errors import unavailable

KnownOptions = Mapping[str, Collection[str]]
"""For "server", "tool", "resource" and "prompt", the names of the options."""

# These concern a process, its HTTP transport or its lists' delivery, and so mean nothing in a page.
_WITHOUT_EFFECT = """
    cache_hints cache_scope cache_ttl client_log_level debug dependencies dereference_schemas event_store
    experimental_capabilities host json_response list_page_size log_level max_request_body_size max_sessions
    message_path mount_path port retry_interval session_idle_timeout sse_path stateless_http
    streamable_http_path subscriptions tasks transport_security
"""
_SERVER = f"title description version website_url icons lifespan tools resource_security {_WITHOUT_EFFECT}"
_COMPONENT = "name title description icons meta"
_RESOURCE = "uri mime_type annotations security"
_FASTMCP_COMPONENT = f"{_COMPONENT} tags version enabled task"


def _known(**names: str) -> KnownOptions:
    return {subject: frozenset(text.split()) for subject, text in names.items()}


SDK = _known(
    server=f"{_SERVER} resources "
    "warn_on_duplicate_tools warn_on_duplicate_resources warn_on_duplicate_prompts",
    tool=f"{_COMPONENT} annotations structured_output",
    resource=f"{_COMPONENT} {_RESOURCE}",
    prompt=_COMPONENT,
)
FASTMCP = _known(
    server=f"{_SERVER} on_duplicate mask_error_details strict_input_validation",
    tool=f"{_FASTMCP_COMPONENT} annotations output_schema timeout run_in_thread",
    resource=f"{_FASTMCP_COMPONENT} {_RESOURCE}",
    prompt=_FASTMCP_COMPONENT,
)


def refuse_unknown(label: str, options: Json, known: Collection[str]) -> None:
    for key, value in options.items():
        if key not in known and value not in (None, False, [], ()):
            raise AuthorError(unavailable(f"{label}({key}=...)"))


@dataclass(frozen=True)
class ResourceSecurity:
    """Which values of a template's variables are refused."""

    reject_path_traversal: bool = True
    reject_absolute_paths: bool = True
    reject_null_bytes: bool = True
    exempt_params: Collection[str] = field(default_factory=frozenset)


DEFAULT_RESOURCE_SECURITY = ResourceSecurity()
