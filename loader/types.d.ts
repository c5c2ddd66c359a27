// The types that the loader's modules share. Pages see webmcp.d.ts, and Python sees protocol.d.ts.

import type * as protocol from "./protocol.js";
import type { AskOptions, BackendOptions } from "./webmcp.js";

/** A request before it is sent. The channel picks its id. */
export type WithoutId<Message> = Message extends unknown ? Omit<Message, "id"> : never;

/** A Zod or other Standard Schema's own check. */
export type Parse = (value: any) => Promise<{ value?: any; issues?: any[] }>;

/** One running call of a callback. */
export interface Call {
  /** The id of the server's `invoke`. Null if the wrapped context called, as for the browser's own agent, and 0 if the polyfill did. */
  id: number | null;
  signal?: AbortSignal;
  /** Null unless the caller is an MCP client. */
  capabilities: Record<string, any> | null;
  /** The arguments as the server wrote them, in which large integers are still exact. */
  json?: string;
  /** The name that the client gave the call, to find its problems by. */
  traceId?: string | null;
  /** The caller follows the standard, so it reads the whole result as text. */
  isStandard?: boolean;
}

/** A call of the polyfill's `executeTool`, as it was when the page made it. */
export interface StandardCall extends RequestOptions {
  name: string;
  signal: AbortSignal;
  /** The input's `typeof`. */
  inputType: string;
  json: string;
}

/** An MCP server whose tools are the page's. */
export interface Backend extends BackendOptions {
  url: URL;
  /** Aborts when the page closes it. */
  signal: AbortSignal;
  /** Why its list could not be read the last time. */
  failure?: string;
  /** What `backend/index.js` keeps for it. */
  tools?: object;
}

/** Runs one of a registration's callbacks. */
export type Invoke = (callback: protocol.Callback, args: any, call: Call) => unknown;

/** Where a registration's callbacks are, if they are not the page's JavaScript. */
export interface ProviderCallbacks {
  source: protocol.Source;
  completes: boolean;
  invoke: Invoke;
  isPlaceholder?: boolean;
}

/** A tool, resource or prompt. Its `key` is its name, or a resource's URI. */
export interface Registration extends Omit<protocol.RegistrationInfo, "parsesInput" | "parsesOutput"> {
  invoke: Invoke;
  parsers: { input?: Parse; output?: Parse };
  exposedTo?: string[];
  /** The file and line of a Python declaration. */
  place?: string;
  /** It stands for a declaration that Python has yet to make. Calling it runs the tools files. */
  isPlaceholder?: boolean;
  /** The tools file whose record the placeholder is from. */
  fileUrl?: string;
  /** The page's signal, which removes the registration. */
  signal?: AbortSignal;
  /** Aborts when the registration is removed. */
  abortController?: AbortController;
}

/** The methods, if it has them, of a context that was on the page before us: the browser's or a library's. */
export interface WrappedContext {
  registerTool?: (tool: object, options: object) => any;
  unregisterTool?: (name: string) => unknown;
  getTools?: () => any;
  listTools?: () => any;
  waitForToolsUntil?: (promise: unknown) => void;
  addEventListener?: EventTarget["addEventListener"];
  /** MCP-B's polyfill takes the input of `executeTool` as JSON text. */
  takesJsonText: boolean;
  /** The `navigator.modelContextTesting` that came with it. */
  testing?: any;
}

export interface PythonState {
  /** The server's state. */
  state: "asleep" | "starting" | "serving" | "failed";
  /** Why the state last became `failed`. */
  failure?: string;
  /** What the tool host's workers have downloaded for this page. */
  workerTransfers?: import("./boot/transfers.js").Transfers;
  /** The page runs its own Pyodide, which calls `pywebmcp.install()`. */
  usesPagePyodide?: boolean;
  /** The page's own interpreter, once it has made that call. */
  pageInterpreter?: Interpreter;
  /** The page has tools written in Python. */
  hasTools?: boolean;
  /** The page asked for its Python to run, so records are not enough. */
  needsToolHost?: boolean;
  /** The tools files have begun to run, so their records are out of date. */
  hasStartedFiles?: boolean;
}

/** What the loader reads of the options. */
export interface LoaderOptions {
  createTransport?: () => unknown;
  startsEagerly: boolean;
  /** A transport that is turned off has no channel. */
  tabChannel?: string;
  iframeChannel?: string;
  /** The author named origins that may use the iframe transport, so Python must check each sender. */
  hasAllowedOrigins: boolean;
  /** The sources as JSON text, for Python to read in full. */
  sources: string;
}

/** What is in place from `initializeWebModelContext` until `cleanupWebModelContext`. */
export interface Installation {
  abortController: AbortController;
  options: LoaderOptions;
  /** False if another runtime already serves the page. */
  serves: boolean;
  /** Python found an error in the options, so no transport serves. */
  hasInvalidOptions?: boolean;
  wrapped?: WrappedContext;
  /** The descriptors of the wrapped context's and the frames' tools, once Python has read them. */
  externalTools: object[];
  /** How many such tools the wrapped context has, counted while Python is not running. */
  externalToolCount: number;
}

/** A request that the page's JavaScript makes. The runtime module fills in `registration`. */
export type LoaderRequest =
  WithoutRegistration<WithoutId<protocol.PageRequest>> | Exclude<ToolHostRequest, { type: "call_python" }>;
/** `WebMCP.start`, `runPython` or `callPython`. */
export type ToolHostRequest = { type: "run_files" } | WithoutId<protocol.RunSource | protocol.CallPython>;
type WithoutRegistration<Message> = Message extends unknown ? Omit<Message, "registration"> : never;

export interface RequestOptions {
  signal?: AbortSignal;
  /** What had the name when the page made the request. */
  registration?: Registration;
  /** The running tools file made the request, which therefore must not wait for the files. */
  isFromFile?: boolean;
}

/** The module that loads on demand, `runtime/index.js`. */
export interface Runtime {
  /** Start the server and the tool host in the page's own interpreter, unless they run already. */
  connect(interpreter: Interpreter): void;
  /** Resolves when the server is ready for requests. It boots an interpreter, unless the page brings one. */
  start(): Promise<void>;
  /** Whether the server runs. */
  readonly isConnected: boolean;
  readonly hasInterpreter: boolean;
  /** Register the Python tools, from records or by running the files, or retry a download. It never rejects. */
  registerPythonTools(): Promise<void>;
  /** Whether the running tools file is on the stack. */
  isCalledByFile(): boolean;
  /** Send a request to the MCP client behind a call, or with no call to the only client. */
  askClient(callId: number | null, method: string, params?: object, options?: AskOptions): Promise<unknown>;
  /** `WebMCP.callPython`. It starts only the tool host. */
  callPython(name: string, args: unknown[]): Promise<unknown>;
  invokePlaceholder(placeholder: Registration, ...args: Parameters<Invoke>): unknown;
  /** The API was installed, or removed. */
  initialize(): void;
  cleanup(): void;
  /** Send a message to the server, if there is one. A new server is sent the loader's state anyway. */
  notify(message: protocol.ServerNotification, payload?: unknown): void;
  request(message: LoaderRequest, options: RequestOptions, promise: PromiseResolvers): void;
  /** Send progress or a log message to the client behind a call, if it has one. */
  report(type: "progress" | "log", callId: number | null, fields: object): void;
  getToolCalls(): unknown[];
  connectInspector(listener: import("./runtime/inspection.js").InspectorListener): Inspection;
}

export type Inspection = ReturnType<typeof import("./runtime/inspection.js").connectInspector>;

/** What the build recorded of this page's tools files, from `records/index.js`. */
export interface Records {
  /** The files that were edited since, or never recorded. */
  unrecordedUrls: string[];
  instructions: string[];
  /** Each file's bytes, unless it could not be fetched. */
  contents: (Uint8Array | undefined)[];
  /** Register placeholders unless that is done, and say whether they are all of the Python tools. */
  register(): boolean;
}

export interface PromiseResolvers {
  resolve(value: any): void;
  reject(reason: unknown): void;
}

/** Python's `browser/entry_points.py`. */
export interface Interpreter {
  start_server(port: Port, formsPort: Port, pageObjects: object): void;
  start_tool_host(port: Port, bundle: Bundle | undefined, thread: Thread, indexUrl?: string): void;
  pyodide_api(): object;
}

export interface RunningInterpreter {
  interpreter: Interpreter;
  /** Absent in the page's own Pyodide. */
  bundle?: Bundle;
  /** Call back if the interpreter has a fatal error, after which it must not be used. */
  onCrash?(listener: (cause: string) => void): void;
}

/** From `boot/index.js`. Each call starts another interpreter. */
export type Boot = (stages: Stage[], site: Site) => Promise<RunningInterpreter>;

export type Thread = "page" | "worker" | "shared";

/** Why a tool host is gone. */
export interface HostLoss {
  cause: string;
  /** False if the page itself is going away. */
  restarts: boolean;
  /** It crashed, and was not merely stopped. */
  isCrash?: boolean;
  /** The ids of the requests that it cannot have received. */
  notBegun: number[];
}

export type HostListener = (loss: HostLoss) => void;

/** From `workers/index.js`. Resolves to the `contents` of `run_files`, once a worker's tool host is at the port. */
export type ConnectToWorker = (port: Port, listener: HostListener) => Promise<Record<string, string>>;

/** Python's end of a channel. A message crosses the FFI as two texts: its `json`, and its other fields. */
export interface Port {
  send(fields: string, json?: string): void;
  listen(receive: (fields: string, json: string | Uint8Array | undefined) => void): void;
  /** Python calls this each time that a request takes a worker's thread. */
  onRunning?(id: number): void;
}

export type Stage = "server" | "authoring" | "installer";

/** All that differs between two sites' copies of the bundle. */
export interface Site {
  /** The address of the entry script. */
  scriptUrl: string;
  /** The path of a module whose default export returns the `FileRecord`s, if there are any. */
  records?: string;
  /** The path of the index of the site's packages, if it has any. */
  packages?: string;
  /** From a tag helper, as JSON: renamed files' addresses, by the first six digits of their folder in runtime/. */
  files?: string;
  /** Whether the browser's cache should have the memory snapshot. */
  hasSnapshot?: boolean;
}

/** The parts of the bundle that the start leaves out. */
export interface Bundle {
  /** The site's `packages`, or empty. */
  packages: string;
  address(path: string): string;
  /** Make a stage importable, once. After a failure, the next call tries again. */
  load(stage: Stage): Promise<void>;
}

/** What the runtime module uses of the loader. They are built apart, so it cannot import these. */
export type LoaderApi = typeof import("./loader-api.js").loaderApi;
