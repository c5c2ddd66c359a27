// Written by `make protocol` from py_src/pywebmcp/protocol/messages.py. Edit that file instead.

/** An exception of core/errors.py. `data` is a resource's URI, missing capabilities or a JSON-RPC error. */
export interface ErrorInfo {
  name: ErrorName;
  message: string;
  data?: any;
}

/** Why a tools file is not served, or not whole. `url` is null for a refusal that came from a worker. */
export interface FileFailure {
  url: string | null;
  kind: FileFailureKind;
  summary: string;
  detail: string;
}

/** What the server knows of a registration. `descriptor` is JSON text, without the callbacks. */
export interface RegistrationInfo {
  id: number;
  kind: Kind;
  key: string;
  source: Source;
  descriptor: string;
  parsesInput: boolean;
  parsesOutput: boolean;
  completes: boolean;
}

/** A request succeeded. Without `json`, its value is `undefined`. */
export interface Result {
  type: "result";
  id: number;
  json?: string;
  fromListener?: boolean;
  format?: "javascript" | "form";
}

/** A request failed. */
export interface Failure {
  type: "error";
  id: number;
  error: ErrorInfo;
}

/** The sender of a request no longer waits for it. */
export interface Cancel {
  type: "cancel";
  id: number;
}

/** Run a callback, with the arguments in `json`. */
export interface Invoke {
  type: "invoke";
  id: number;
  registrationId: number | null;
  callback: Callback;
  name: string;
  capabilities: Record<string, any> | null;
  json: string;
  traceId?: string | null;
}

/** `json` is `{progress, total, message}`. */
export interface Progress {
  type: "progress";
  callId: number;
  json: string;
}

/** `json` is `{level, data, logger}`. */
export interface Log {
  type: "log";
  callId: number;
  json: string;
}

/** Send a request to the MCP client, with the params in `json`. With no call, to the only client. */
export interface ClientRequest {
  type: "client_request";
  id: number;
  callId: number | null;
  method: string;
  key: string | null;
  json: string;
}

/** Tell the clients that subscribed to a resource to read it again. */
export interface ResourceUpdated {
  type: "resource_updated";
  uri: string;
}

/** The `instructions` of the servers in the tools files. They replace those that were sent before. */
export interface Instructions {
  type: "instructions";
  texts: string[];
}

/** The API was installed. `json` is the option sources: `{window, attributes, argument}`. */
export interface Initialize {
  type: "initialize";
  serves: boolean;
  json: string;
}

/** The API was removed. */
export interface Cleanup {
  type: "cleanup";
}

/** Open the transports. The result says that requests may come. */
export interface Serve {
  type: "serve";
  id: number;
  lastCallId: number;
  json: string;
}

/** The page is navigating away, so answer everything that is running. */
export interface PageHide {
  type: "pagehide";
}

/** What was removed and added since the last such message. Clients get one notification for all of it. */
export interface RegistrationsChanged {
  type: "registrations_changed";
  removed: number[];
  added: RegistrationInfo[];
}

/** The wrapped context or a frame announced a change to its tools. */
export interface ExternalToolsChanged {
  type: "external_tools_changed";
}

/** The page gave `waitForToolsUntil` a promise. */
export interface WaitStarted {
  type: "wait_started";
  waitId: number;
}

/** That promise settled. */
export interface WaitEnded {
  type: "wait_ended";
  waitId: number;
}

/** Follows `registrations_wanted`. `failure` says which tools files are not served, or is empty. */
export interface RegistrationsComplete {
  type: "registrations_complete";
  waitId: number;
  failure: string;
}

/** Answer calls to a tool with `json`. Without it, remove the mock. */
export interface SetMock {
  type: "set_mock";
  name: string;
  json?: string;
}

/** Empty the history of calls. */
export interface ClearToolCalls {
  type: "clear_tool_calls";
}

/** A client posted `json` as its payload. The loader has checked the envelope and the source window. */
export interface TransportMessage {
  type: "transport_message";
  transport: TransportName;
  origin: string;
  json: string;
}

/** The inspector sends the MCP message in `json`. It has a session of its own, on no transport. */
export interface InspectorMessage {
  type: "inspector_message";
  json: string;
}

/** `callTool`, with the arguments in `json`. `name` is null if the page gave no string. */
export interface CallTool {
  type: "call_tool";
  id: number;
  name: string | null;
  registration: RegistrationInfo | null;
  json: string;
}

/** `modelContextTesting.executeTool`. `json` is what it was given, which is usually JSON text itself. */
export interface ExecuteToolForTesting {
  type: "execute_tool_for_testing";
  id: number;
  name: string | null;
  registration: RegistrationInfo | null;
  json: string;
}

/** The standard's `executeTool` of a Python tool or a form, with the input in `json`. */
export interface ExecuteTool {
  type: "execute_tool";
  id: number;
  name: string;
  registration: RegistrationInfo | null;
  json: string;
}

/** `getPrompt`, with the arguments in `json`. */
export interface GetPrompt {
  type: "get_prompt";
  id: number;
  name: string | null;
  registration: RegistrationInfo | null;
  json: string;
}

/** `readResource`. */
export interface ReadResource {
  type: "read_resource";
  id: number;
  uri: string;
}

/** `getToolCalls`. It is synchronous, so the server answers before it returns. */
export interface GetToolCalls {
  type: "get_tool_calls";
  id: number;
}

/** Post the envelope in `json` to a transport's window. */
export interface Post {
  type: "post";
  transport: TransportName;
  targetOrigin: string;
  json: string;
}

/** Give the inspector the MCP message in `json`. */
export interface InspectorPost {
  type: "inspector_post";
  json: string;
}

/** The options of the last `initialize` have an error, so no transport serves. The inspector says so. */
export interface OptionsRefused {
  type: "options_refused";
}

/** Keep `json` for the next server. The first such message says that a transport's client is admitted. */
export interface SessionChanged {
  type: "session_changed";
  transport: SessionName;
  json: string;
}

/** `json` lists the descriptors of the tools that the wrapped context and frames have, for `listTools`. */
export interface ExternalTools {
  type: "external_tools";
  json: string;
}

/** A request waits for what the loader has yet to register, such as the tools files' declarations. */
export interface RegistrationsWanted {
  type: "registrations_wanted";
  waitId: number;
}

/** Fire one of the standard's events about a call. */
export interface ToolEvent {
  type: "tool_event";
  event: ToolEventType;
  toolName: string;
}

/** Add a tool, resource or prompt, with its descriptor in `json`. `place` is its file and line. */
export interface Register {
  type: "register";
  registrationId: number;
  kind: Kind;
  completes: boolean;
  place: string;
  json: string;
}

/** The loader did not add it. On the page's thread this arrives before `register` returns. */
export interface RegistrationRefused {
  type: "registration_refused";
  registrationId: number;
  message: string;
}

/** Remove it. */
export interface Unregister {
  type: "unregister";
  registrationId: number;
}

/** A call begins that has a time limit. The loader keeps the time, since Python may be too busy to. */
export interface TimeLimit {
  type: "time_limit";
  callId: number;
  seconds: number;
}

/** Write to the page's console. `callId` is the request whose code wrote this, if any. */
export interface Console {
  type: "console";
  callId: number | null;
  level: ConsoleLevel;
  text: string;
}

/** A tools file has begun, ended or failed. `timeLimit` is the seconds that the running one has. */
export interface FilesStatus {
  type: "files_status";
  runningUrl: string | null;
  timeLimit: number;
  failures: FileFailure[];
}

/** The answer shows that the loader has handled every earlier message. */
export interface Ping {
  type: "ping";
  id: number;
}

/** `page.call`, `fetch`, `cookie` or `storage`. Here and in the answer, `json` can hold bytes. */
export interface UsePage {
  type: "use_page";
  id: number;
  action: PageAction;
  json: string;
}

/** `page.navigate`. With `afterRequest`, only once that request has its answer. */
export interface Navigate {
  type: "navigate";
  url: string;
  afterRequest: number | null;
}

/** The page has left a shared worker. */
export interface Disconnect {
  type: "disconnect";
}

/** Run, in order, the files in `urls` that are new, and those of an earlier request that did not arrive. */
export interface RunFiles {
  type: "run_files";
  id: number;
  urls: string[];
  retryErrors: boolean;
  contents?: Record<string, string>;
}

/** Is a tools file on the stack? Only on the page's thread does the answer come before `send` returns. */
export interface IsInFile {
  type: "is_in_file";
  id: number;
}

/** `WebMCP.runPython`. */
export interface RunSource {
  type: "run_source";
  id: number;
  source: string;
}

/** `WebMCP.callPython`, with the list of arguments in `json`. That and the answer can hold bytes. */
export interface CallPython {
  type: "call_python";
  id: number;
  name: string;
  json: string;
}

export type Callback = "validate" | "execute" | "read" | "get" | "complete";

export type Kind = "tool" | "resource" | "prompt";

export type ConsoleLevel = "log" | "warn" | "error";

export type PageAction = "call" | "fetch" | "cookie" | "storage";

export type Source = "page" | "python" | "form" | "backend";

export type TransportName = "tab" | "iframe";

export type SessionName = "tab" | "iframe" | "custom";

export type ToolEventType = "toolactivated" | "toolcancel";

export type FileFailureKind = "download" | "waiting" | "overdue" | "error" | "refused";

export type ErrorName = "AuthorError" | "CallerError" | "ClientError" | "ExecutionError" | "InvalidArguments" | "LimitExceeded" | "MissingCapability" | "NotBegun" | "NotFound" | "OutOfMemory" | "ProtocolError" | "ResourceNotFound" | "TypeError" | "UnknownError";

export type Answer = Result | Failure;

export type PageRequest = CallTool | ExecuteToolForTesting | ExecuteTool | GetPrompt | ReadResource | ClientRequest;

export type ServerNotification = Initialize | Cleanup | PageHide | RegistrationsChanged | ExternalToolsChanged | WaitStarted | WaitEnded | RegistrationsComplete | SetMock | ClearToolCalls | TransportMessage | InspectorMessage | Progress | Log | ResourceUpdated | Instructions;

export type ToServer = Initialize | Cleanup | PageHide | RegistrationsChanged | ExternalToolsChanged | WaitStarted | WaitEnded | RegistrationsComplete | SetMock | ClearToolCalls | TransportMessage | InspectorMessage | Progress | Log | ResourceUpdated | Instructions | CallTool | ExecuteToolForTesting | ExecuteTool | GetPrompt | ReadResource | ClientRequest | Serve | GetToolCalls | Result | Failure | Cancel;

export type FromServer = Invoke | Post | InspectorPost | OptionsRefused | SessionChanged | ExternalTools | ToolEvent | RegistrationsWanted | Result | Failure | Cancel;

export type ToProvider = Invoke | RegistrationRefused | Result | Failure | Cancel;

export type FromProvider = Register | Unregister | TimeLimit | Progress | Log | ClientRequest | ResourceUpdated | Result | Failure | Cancel;

export type ToolHostRequest = RunFiles | IsInFile | RunSource | CallPython;

export type ToToolHost = RunFiles | IsInFile | RunSource | CallPython | Disconnect | Invoke | RegistrationRefused | Result | Failure | Cancel;

export type ToolHostService = Console | Ping | FilesStatus;

export type FromToolHost = Console | Ping | FilesStatus | Instructions | UsePage | Navigate | Register | Unregister | TimeLimit | Progress | Log | ClientRequest | ResourceUpdated | Result | Failure | Cancel;
