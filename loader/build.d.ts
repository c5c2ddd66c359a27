// The constants that `pywebmcp build` writes into the scripts.

declare const RUNTIME_PATH: string;
declare const SHARING_PATH: string;
declare const BOOT_PATH: string;
declare const VERSION: string;
/** core/templates.py's expression for the URIs that are no valid template. */
declare const REFUSED_URI: string;

declare const BUILD: {
  wasm: [path: string, size: number];
  emscripten: string;
  pyodide: string;
  archives: Record<"start" | "authoring" | "installer", [path: string, size: number][]>;
  library: string;
  lock: object;
};
