// The constants that `pywebmcp build` writes into the scripts.

declare const BOOT_PATH: string;
declare const VERSION: string;

declare const BUILD: {
  wasm: [path: string, size: number];
  emscripten: string;
  pyodide: string;
  archives: Record<"start" | "authoring" | "installer", [path: string, size: number][]>;
  library: string;
  lock: object;
};
