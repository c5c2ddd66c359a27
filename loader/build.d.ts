// The constants that scripts/runtime_build writes into the scripts.

declare const RUNTIME_PATH: string;
declare const EXECUTION_PATH: string;
declare const SHARING_PATH: string;
declare const INSPECTOR_PATH: string;
declare const PLACEHOLDERS_PATH: string;
declare const BACKEND_PATH: string;
declare const BOOT_PATH: string;
declare const WORKERS_PATH: string;
declare const WORKER_PATH: string;
declare const VERSION: string;
/** core/templates.py's expression for the URIs that are no valid template. */
declare const REFUSED_URI: string;
/** The one constant that `pywebmcp build` changes. Only site.js reads it. */
declare const SITE: Omit<import("./types.js").Site, "scriptUrl">;

/** What the build recorded of one tools file. */
interface FileRecord {
  /** The file's content hash. */
  hash: string;
  /** The hashes of the earlier files that it imported or changed. It holds only if they come before it. */
  requires: string[];
  /** What earlier files declared, and it removed or replaced. */
  removed: { kind: import("./protocol.js").Kind; key: string }[];
  /** What it left declared. `json` is the descriptor, exactly as the tool host's `register` would carry it. */
  declared: { kind: import("./protocol.js").Kind; key: string; completes: boolean; json: string }[];
  instructions: string[];
}
