"""Every message between the loader and Python. `make protocol` writes loader/protocol.d.ts from this file.

The loader has one channel to the server, and one to each provider of tools: the tool host and the forms.

A message with an `id` is a request. Whoever sends it picks the id, and gets one `result` or one `error` for
it, unless it sends `cancel` first. A `json` field holds a page's or a client's data as JSON text. It crosses
beside the other fields, unparsed, so that Python can check its size and depth first.
"""

from typing import Any, Literal, NotRequired, TypedDict

from ..core.call import Callback
from ..core.catalogue import Kind
from ..core.current import ConsoleLevel, PageAction

Source = Literal["page", "python", "form", "backend"]
TransportName = Literal["tab", "iframe"]
SessionName = Literal["tab", "iframe", "custom"]
ToolEventType = Literal["toolactivated", "toolcancel"]
FileFailureKind = Literal["download", "waiting", "overdue", "error", "refused"]
ErrorName = Literal[
    "AuthorError",
    "CallerError",
    "ClientError",
    "ExecutionError",
    "InvalidArguments",
    "LimitExceeded",
    "MissingCapability",
    "NotBegun",
    "NotFound",
    "OutOfMemory",
    "ProtocolError",
    "ResourceNotFound",
    "TypeError",
    "UnknownError",
]


class ErrorInfo(TypedDict):
    """An exception of core/errors.py. `data` is a resource's URI, missing capabilities or a JSON-RPC error.

    "NotBegun" is the loader's own answer when it loses a tool host: the request can go to the next one.
    """

    name: ErrorName
    message: str
    data: NotRequired[Any]


class FileFailure(TypedDict):
    """Why a tools file is not served, or not whole. `url` is null for a refusal that came from a worker.

    `summary` is for callers. `detail` has the traceback, and could hold the page's private data.
    """

    url: str | None
    kind: FileFailureKind
    summary: str
    detail: str


class RegistrationInfo(TypedDict):
    """What the server knows of a registration. `descriptor` is JSON text, without the callbacks."""

    id: int
    kind: Kind
    key: str
    source: Source
    descriptor: str
    parsesInput: bool
    parsesOutput: bool
    completes: bool


# On every channel, in both directions.


class Result(TypedDict):
    """A request succeeded. Without `json`, its value is `undefined`.

    With the format "javascript", `json` is a value other than a string as JavaScript writes it, which may not
    be JSON: `NaN`. With "form", it is what a form answered: a string, or null if the page is navigating.
    `fromListener` marks what a `toolcall` listener gave for a Python tool, which pydantic has not checked.
    """

    type: Literal["result"]
    id: int
    json: NotRequired[str]
    fromListener: NotRequired[bool]
    format: NotRequired[Literal["javascript", "form"]]


class Failure(TypedDict):
    """A request failed."""

    type: Literal["error"]
    id: int
    error: ErrorInfo


class Cancel(TypedDict):
    """The sender of a request no longer waits for it."""

    type: Literal["cancel"]
    id: int


# A call: from the server to the loader, and from there to a provider if the callback is Python.


class Invoke(TypedDict):
    """Run a callback, with the arguments in `json`.

    `registrationId` is null for a tool that is not registered, which a `toolcall` listener may still answer.
    `capabilities` is null unless the caller is an MCP client. The loader keeps the problems of a call that
    has a `traceId` under that name.
    """

    type: Literal["invoke"]
    id: int
    registrationId: int | None
    callback: Callback
    name: str
    capabilities: dict[str, Any] | None
    json: str
    traceId: NotRequired[str | None]


# From a running callback, back along the same path. `callId` is the id of its `invoke`.


class Progress(TypedDict):
    """`json` is `{progress, total, message}`."""

    type: Literal["progress"]
    callId: int
    json: str


class Log(TypedDict):
    """`json` is `{level, data, logger}`."""

    type: Literal["log"]
    callId: int
    json: str


class ClientRequest(TypedDict):
    """Send a request to the MCP client, with the params in `json`. With no call, to the only client."""

    type: Literal["client_request"]
    id: int
    callId: int | None
    method: str
    key: str | None
    json: str


class ResourceUpdated(TypedDict):
    """Tell the clients that subscribed to a resource to read it again."""

    type: Literal["resource_updated"]
    uri: str


# From the tool host to the loader, and from there to the server.


class Instructions(TypedDict):
    """The `instructions` of the servers in the tools files. They replace those that were sent before."""

    type: Literal["instructions"]
    texts: list[str]


# From the loader to the server: its state.


class Initialize(TypedDict):
    """The API was installed. `json` is the option sources: `{window, attributes, argument}`.

    `serves` is false if another runtime already serves the page.
    """

    type: Literal["initialize"]
    serves: bool
    json: str


class Cleanup(TypedDict):
    """The API was removed."""

    type: Literal["cleanup"]


class Serve(TypedDict):
    """Open the transports. The result says that requests may come.

    After a server that died, `json` maps each transport to its last `session_changed`. Callbacks that it
    invoked may still be running, so the ids of new calls begin after `lastCallId`.
    """

    type: Literal["serve"]
    id: int
    lastCallId: int
    json: str


class PageHide(TypedDict):
    """The page is navigating away, so answer everything that is running."""

    type: Literal["pagehide"]


class RegistrationsChanged(TypedDict):
    """What was removed and added since the last such message. Clients get one notification for all of it."""

    type: Literal["registrations_changed"]
    removed: list[int]
    added: list[RegistrationInfo]


class ExternalToolsChanged(TypedDict):
    """The wrapped context or a frame announced a change to its tools."""

    type: Literal["external_tools_changed"]


class WaitStarted(TypedDict):
    """The page gave `waitForToolsUntil` a promise."""

    type: Literal["wait_started"]
    waitId: int


class WaitEnded(TypedDict):
    """That promise settled."""

    type: Literal["wait_ended"]
    waitId: int


class RegistrationsComplete(TypedDict):
    """Follows `registrations_wanted`. `failure` says which tools files are not served, or is empty."""

    type: Literal["registrations_complete"]
    waitId: int
    failure: str


class SetMock(TypedDict):
    """Answer calls to a tool with `json`. Without it, remove the mock."""

    type: Literal["set_mock"]
    name: str
    json: NotRequired[str]


class ClearToolCalls(TypedDict):
    """Empty the history of calls."""

    type: Literal["clear_tool_calls"]


class TransportMessage(TypedDict):
    """A client posted `json` as its payload. The loader has checked the envelope and the source window."""

    type: Literal["transport_message"]
    transport: TransportName
    origin: str
    json: str


class InspectorMessage(TypedDict):
    """The inspector sends the MCP message in `json`. It has a session of its own, on no transport."""

    type: Literal["inspector_message"]
    json: str


# From the loader to the server: the page's requests. `registration` is what had the name when the page asked.
# The call is bound to it, even if it is removed while Python starts.


class CallTool(TypedDict):
    """`callTool`, with the arguments in `json`. `name` is null if the page gave no string."""

    type: Literal["call_tool"]
    id: int
    name: str | None
    registration: RegistrationInfo | None
    json: str


class ExecuteToolForTesting(TypedDict):
    """`modelContextTesting.executeTool`. `json` is what it was given, which is usually JSON text itself."""

    type: Literal["execute_tool_for_testing"]
    id: int
    name: str | None
    registration: RegistrationInfo | None
    json: str


class ExecuteTool(TypedDict):
    """The standard's `executeTool` of a Python tool or a form, with the input in `json`."""

    type: Literal["execute_tool"]
    id: int
    name: str
    registration: RegistrationInfo | None
    json: str


class GetPrompt(TypedDict):
    """`getPrompt`, with the arguments in `json`."""

    type: Literal["get_prompt"]
    id: int
    name: str | None
    registration: RegistrationInfo | None
    json: str


class ReadResource(TypedDict):
    """`readResource`."""

    type: Literal["read_resource"]
    id: int
    uri: str


class GetToolCalls(TypedDict):
    """`getToolCalls`. It is synchronous, so the server answers before it returns."""

    type: Literal["get_tool_calls"]
    id: int


# From the server to the loader.


class Post(TypedDict):
    """Post the envelope in `json` to a transport's window."""

    type: Literal["post"]
    transport: TransportName
    targetOrigin: str
    json: str


class InspectorPost(TypedDict):
    """Give the inspector the MCP message in `json`."""

    type: Literal["inspector_post"]
    json: str


class OptionsRefused(TypedDict):
    """The options of the last `initialize` have an error, so no transport serves. The inspector says so."""

    type: Literal["options_refused"]


class SessionChanged(TypedDict):
    """Keep `json` for the next server. The first such message says that a transport's client is admitted."""

    type: Literal["session_changed"]
    transport: SessionName
    json: str


class ExternalTools(TypedDict):
    """`json` lists the descriptors of the tools that the wrapped context and frames have, for `listTools`."""

    type: Literal["external_tools"]
    json: str


class RegistrationsWanted(TypedDict):
    """A request waits for what the loader has yet to register, such as the tools files' declarations."""

    type: Literal["registrations_wanted"]
    waitId: int


class ToolEvent(TypedDict):
    """Fire one of the standard's events about a call."""

    type: Literal["tool_event"]
    event: ToolEventType
    toolName: str


# Between a provider and the loader. Here, and in `invoke`, `registrationId` is the provider's own number.


class Register(TypedDict):
    """Add a tool, resource or prompt, with its descriptor in `json`. `place` is its file and line."""

    type: Literal["register"]
    registrationId: int
    kind: Kind
    completes: bool
    place: str
    json: str


class RegistrationRefused(TypedDict):
    """The loader did not add it. On the page's thread this arrives before `register` returns."""

    type: Literal["registration_refused"]
    registrationId: int
    message: str


class Unregister(TypedDict):
    """Remove it."""

    type: Literal["unregister"]
    registrationId: int


class TimeLimit(TypedDict):
    """A call begins that has a time limit. The loader keeps the time, since Python may be too busy to."""

    type: Literal["time_limit"]
    callId: int
    seconds: float


# From the tool host to the loader.


class Console(TypedDict):
    """Write to the page's console. `callId` is the request whose code wrote this, if any."""

    type: Literal["console"]
    callId: int | None
    level: ConsoleLevel
    text: str


class FilesStatus(TypedDict):
    """A tools file has begun, ended or failed. `timeLimit` is the seconds that the running one has."""

    type: Literal["files_status"]
    runningUrl: str | None
    timeLimit: float
    failures: list[FileFailure]


class Ping(TypedDict):
    """The answer shows that the loader has handled every earlier message."""

    type: Literal["ping"]
    id: int


class UsePage(TypedDict):
    """`page.call`, `fetch`, `cookie` or `storage`. Here and in the answer, `json` can hold bytes."""

    type: Literal["use_page"]
    id: int
    action: PageAction
    json: str


class Navigate(TypedDict):
    """`page.navigate`. With `afterRequest`, only once that request has its answer."""

    type: Literal["navigate"]
    url: str
    afterRequest: int | None


# From the loader to the tool host.


class Disconnect(TypedDict):
    """The page has left a shared worker."""

    type: Literal["disconnect"]


class RunFiles(TypedDict):
    """Run, in order, the files in `urls` that are new, and those of an earlier request that did not arrive.

    With `retryErrors`, those that raised run again too. The answer is an error while any file has a failure.
    """

    type: Literal["run_files"]
    id: int
    urls: list[str]
    retryErrors: bool
    contents: NotRequired[dict[str, str]]
    """The bytes that a shared worker is named after, in base64, by URL. It runs these, and fetches none."""


class IsInFile(TypedDict):
    """Is a tools file on the stack? Only on the page's thread does the answer come before `send` returns."""

    type: Literal["is_in_file"]
    id: int


class RunSource(TypedDict):
    """`WebMCP.runPython`."""

    type: Literal["run_source"]
    id: int
    source: str


class CallPython(TypedDict):
    """`WebMCP.callPython`, with the list of arguments in `json`. That and the answer can hold bytes."""

    type: Literal["call_python"]
    id: int
    name: str
    json: str


Answer = Result | Failure
PageRequest = CallTool | ExecuteToolForTesting | ExecuteTool | GetPrompt | ReadResource | ClientRequest
ServerNotification = (
    Initialize
    | Cleanup
    | PageHide
    | RegistrationsChanged
    | ExternalToolsChanged
    | WaitStarted
    | WaitEnded
    | RegistrationsComplete
    | SetMock
    | ClearToolCalls
    | TransportMessage
    | InspectorMessage
    | Progress
    | Log
    | ResourceUpdated
    | Instructions
)
ToServer = ServerNotification | PageRequest | Serve | GetToolCalls | Answer | Cancel
FromServer = (
    Invoke
    | Post
    | InspectorPost
    | OptionsRefused
    | SessionChanged
    | ExternalTools
    | ToolEvent
    | RegistrationsWanted
    | Answer
    | Cancel
)

ToProvider = Invoke | RegistrationRefused | Answer | Cancel
FromProvider = (
    Register | Unregister | TimeLimit | Progress | Log | ClientRequest | ResourceUpdated | Answer | Cancel
)

ToolHostRequest = RunFiles | IsInFile | RunSource | CallPython
ToToolHost = ToolHostRequest | Disconnect | ToProvider
ToolHostService = Console | Ping | FilesStatus
FromToolHost = ToolHostService | Instructions | UsePage | Navigate | FromProvider
