// The shapes that the loader's modules share. What pages see is in webmcp.d.ts.

export type Kind = "tool" | "resource" | "prompt";

/** Python's one entry point. `browser/runtime.py` lists the operations. */
export type Receive = (op: string, ...details: unknown[]) => any;

export interface Link {
  state: "asleep" | "starting" | "serving" | "failed";
  /** The address of our script. */
  url?: string;
  /** The page's own Pyodide runs us. */
  hosted?: boolean;
  /** The page has tools written in Python. */
  python?: boolean;
  /** Python sets this when it attaches. */
  receive?: Receive;
}

export type Parse = (value: any) => Promise<{ value?: any; issues?: any[] }>;

/** One registration. */
export interface Entry {
  kind: Kind;
  /** Its name, or a resource's URI. */
  key: string;
  /** The descriptor without its callbacks, as JSON text. */
  text: string;
  /** The page's callbacks. A Python declaration has none. */
  callbacks?: Record<string, any>;
  input?: Parse;
  output?: Parse;
  exposedTo?: string[];
  /** Aborts when the entry is removed. */
  life?: AbortController;
}

/** What is in place between initialising and cleaning up. Python reads it through the FFI. */
export interface Page {
  /** Our `navigator.modelContext`. Absent when another runtime already serves. */
  wrapper?: any;
  /** The context that tools are mirrored into, unless it is our own polyfill. */
  below?: any;
  /** The `registerTool` that `below` had before we came. */
  register?: (tool: object, options: object) => any;
  /** The `modelContextTesting` that was there before we came. */
  testing?: any;
  /** The author's `transport.create`, and the option sources as JSON text. */
  options?: { create?: () => unknown; text: string };
  /** Aborts on cleanup. */
  life?: AbortController;
  /** The tools that only Python knows of: the browser's, and frames'. */
  foreign?: object[];
  /** How many tools the context below has that are not ours. */
  unseen?: number;
}
