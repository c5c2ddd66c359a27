// What webmcp.js puts on the page, and what webmcp.mjs exports.

type Awaitable<T> = T | PromiseLike<T>;
type Json = Record<string, any>;

/** JSON Schema, a Zod or other Standard Schema, or a shape: `{name: schema}`. */
export type Schema = object;

export type Content =
  | { type: "text"; text: string }
  | { type: "image" | "audio"; data: string; mimeType: string }
  | { type: "resource"; resource: ResourceContents & { uri: string } }
  | { type: "resource_link"; uri: string; name: string; description?: string; mimeType?: string };

export type ResourceContents = { uri?: string; mimeType?: string } & ({ text: string } | { blob: string });

export interface ToolResult {
  content: Content[];
  structuredContent?: any;
  isError?: boolean;
}

export interface PromptResult {
  description?: string;
  messages: { role: "user" | "assistant"; content: Content }[];
}

export interface CallOptions {
  signal?: AbortSignal;
}

export interface AskOptions extends CallOptions {
  /** Names the question under MCP 2026-07-28. */
  key?: string;
}

/** Each rejects if there is no MCP client, or if it lacks the capability. */
export interface Asking {
  elicitInput(
    params: { message: string } & Json,
    options?: AskOptions,
  ): Promise<{ action: "accept" | "decline" | "cancel"; content?: Json }>;
  createMessage(
    params: { messages: PromptResult["messages"]; maxTokens: number } & Json,
    options?: AskOptions,
  ): Promise<{ role: "user" | "assistant"; model: string; content: Content }>;
  listRoots(params?: Json, options?: AskOptions): Promise<{ roots: { uri: string; name?: string }[] }>;
}

export type LogLevel = "debug" | "info" | "notice" | "warning" | "error" | "critical" | "alert" | "emergency";

/** Whoever made the call. */
export interface Client extends Asking {
  /** Aborts when the call is cancelled. */
  signal: AbortSignal;
  readonly clientCapabilities: Json;
  reportProgress(progress: number, total?: number, message?: string): void;
  log(level: LogLevel, data: unknown, logger?: string): void;
  requestUserInteraction<T>(interact: () => Awaitable<T>): Promise<T>;
}

interface Described {
  title?: string;
  description?: string;
  icons?: { src: string; mimeType?: string; sizes?: string[]; theme?: "light" | "dark" }[];
  _meta?: Json;
}

type Complete = (
  typed: { name: string; value: string; arguments: Json },
  client: Client,
) => Awaitable<string[]>;

export interface Tool<Args = any> extends Described {
  /** 1 to 128 letters, digits, `_`, `.` or `-`. */
  name: string;
  description: string;
  inputSchema?: Schema;
  outputSchema?: Schema;
  annotations?: { title?: string; debugging?: boolean; [hint: `${string}Hint`]: boolean | undefined };
  /** Gives a `ToolResult`, or any value that JSON can carry. */
  execute(args: Args, client: Client): unknown;
}

export interface Resource extends Described {
  /** A URI, or a template such as `app://user/{id}`. */
  uri: string;
  name?: string;
  mimeType?: string;
  /** The variables that may be an absolute path, or leave their folder through `..`. */
  unchecked?: string[];
  /** `url` is the URI's text if that is no valid URL. */
  read(url: URL, params: Record<string, string>, client: Client): Awaitable<{ contents: ResourceContents[] }>;
  complete?: Complete;
}

export interface Prompt<Args = any> extends Described {
  name: string;
  argsSchema?: Schema;
  get(args: Args, client: Client): Awaitable<PromptResult>;
  complete?: Complete;
}

export type ListedTool = Omit<Tool, "execute" | "inputSchema" | "outputSchema"> & {
  inputSchema: Json;
  outputSchema?: Json;
};

/** An entry of the standard's `getTools()`. */
export interface RegisteredTool extends Pick<Tool, "name" | "description" | "annotations"> {
  title: string;
  inputSchema?: Json;
  outputSchema?: Json;
  origin: string;
  window: Window;
  /** The draft's name for `window`. Chromium 156's own tools lack it. */
  readonly source?: Window | null;
}

export interface RegisterOptions extends CallOptions {
  exposedTo?: string[];
}

export type Registration = Promise<void> & { unregister(): void };

export interface ToolCallEvent extends Event {
  readonly name: string;
  readonly arguments: any;
  /** Answers in place of `execute`, together with `preventDefault()`. Call it before any `await`. */
  respondWith(result: unknown): void;
}

export interface ToolEvent extends Event {
  readonly toolName: string;
}

interface Events {
  toolcall: ToolCallEvent;
  toolschanged: Event;
  toolchange: Event;
  toolactivated: ToolEvent;
  toolcancel: ToolEvent;
}

/** `document.modelContext`. */
export interface StandardContext extends EventTarget, Asking {
  registerTool<Args>(tool: Tool<Args>, options?: RegisterOptions): Promise<void>;
  getTools(options?: { fromOrigins?: string[] }): Promise<RegisteredTool[]>;
  executeTool(tool: RegisteredTool, input?: object | string, options?: CallOptions): Promise<string | null>;
  waitForToolsUntil(promise: PromiseLike<unknown>): void;
  ontoolchange: ((event: Event) => unknown) | null;

  provideContext(context?: { tools?: Tool[]; resources?: Resource[]; prompts?: Prompt[] }): void;
  clearContext(): void;
  unregisterTool(tool: string | { name: string }): void;
  listTools(): ListedTool[];
  callTool(call: { name: string; arguments?: object }, options?: CallOptions): Promise<ToolResult>;

  registerResource(resource: Resource, options?: CallOptions): Registration;
  unregisterResource(uri: string): void;
  listResources(): Omit<Resource, "read" | "complete">[];
  listResourceTemplates(): (Omit<Resource, "uri" | "read" | "complete"> & { uriTemplate: string })[];
  readResource(uri: string): Promise<{ contents: ResourceContents[] }>;
  notifyResourceUpdated(uri: string): void;

  registerPrompt<Args>(prompt: Prompt<Args>, options?: CallOptions): Registration;
  unregisterPrompt(name: string): void;
  listPrompts(): (Described & {
    name: string;
    arguments: { name: string; description?: string; required: boolean }[];
  })[];
  getPrompt(name: string, args?: object): Promise<PromptResult>;

  addEventListener<Type extends keyof Events>(
    type: Type,
    listener: (event: Events[Type]) => unknown,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(...given: Parameters<EventTarget["addEventListener"]>): void;
}

/** `navigator.modelContext`. */
export interface GuideContext extends StandardContext {
  /** Throws at once for a bad or duplicate tool. */
  registerTool<Args>(tool: Tool<Args>, options?: RegisterOptions): Registration;
  executeTool(tool: RegisteredTool, input?: object | string, options?: CallOptions): Promise<string | null>;
  executeTool(name: string, args?: object, options?: CallOptions): Promise<ToolResult>;
}

/** `navigator.modelContextTesting`. */
export interface Testing extends EventTarget {
  listTools(): { name: string; description: string; inputSchema: string }[];
  /** Gives the JSON text of the MCP result. */
  executeTool(name: string, argsJson: string, options?: CallOptions): Promise<string>;
  registerToolsChangedCallback(callback: () => void): void;
  getRegisteredTools(): ListedTool[];
  getToolCalls(): { toolName: string; arguments: any; timestamp: number }[];
  clearToolCalls(): void;
  setMockToolResponse(name: string, response: unknown): void;
  clearMockToolResponse(name: string): void;
  clearAllMockToolResponses(): void;
  reset(): void;
}

export interface ServerOptions {
  allowedOrigins?: string[];
  channelId?: string;
}

export interface Options {
  autoInitialize?: boolean;
  transport?: {
    tabServer?: ServerOptions | boolean;
    iframeServer?: ServerOptions | boolean;
    /** Gives an MCP SDK `Transport`, which replaces both servers. */
    create?: () => { start(): unknown; send(message: any): unknown; close(): unknown };
  };
}

export function initializeWebModelContext(options?: Options): void;
export function cleanupWebModelContext(): void;
/** Starts Python, and resolves when it serves. */
export function start(): Promise<void>;
export function runPython(source: string): Promise<void>;
/** Offers a function to Python's `page.call`. Its arguments and result are JSON values or bytes. */
export function expose(name: string, callback: (...args: any[]) => unknown): void;
/** Calls a Python function that has `@page.expose`. Bytes come back as a `Uint8Array`. */
export function callPython<Result = any>(name: string, ...args: unknown[]): Promise<Result>;
export interface BackendOptions {
  /** Sent with each request. A function is called for each, so it can supply a fresh token. */
  headers?: HeadersInit | (() => HeadersInit | Promise<HeadersInit>);
}
export interface BackendHandle {
  /** Reads the list of tools again, and rejects if that fails. */
  refresh(): Promise<void>;
  /** Removes the backend's tools. */
  close(): void;
}
/** Makes the tools of an MCP server, which speaks Streamable HTTP, the page's own. */
export function addBackend(url: string | URL, options?: BackendOptions): Promise<BackendHandle>;
/** Opens the inspector, and resolves when its panel is shown. The inspector starts Python. */
export function inspect(): Promise<void>;

declare global {
  var WebMCP: {
    initializeWebModelContext: typeof initializeWebModelContext;
    cleanupWebModelContext: typeof cleanupWebModelContext;
    start: typeof start;
    runPython: typeof runPython;
    expose: typeof expose;
    callPython: typeof callPython;
    addBackend: typeof addBackend;
    inspect: typeof inspect;
  };
  var __webModelContextOptions: Options | undefined;

  interface Navigator {
    readonly modelContext: GuideContext;
    readonly modelContextTesting: Testing;
  }
  interface Document {
    /** Absent in an insecure context. */
    readonly modelContext: StandardContext;
  }
  interface SubmitEvent {
    readonly agentInvoked: boolean;
    respondWith(answer: unknown): void;
  }
}
