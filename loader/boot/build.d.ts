// What scripts/runtime_build/interpreter.py writes into boot.js.

declare const BUILD: {
  emscripten: string;
  safeguards: string;
  pyodide: string;
  wasm: Record<"probe" | "plain" | "gzip", [path: string, size: number]>;
  /** All that each stage of core/stages.py downloads. Two stages may share an archive. */
  archives: Record<string, [path: string, size: number][]>;
  snapshot: { path: string; integrity: string };
  /** The path, in the interpreter, of the JSON that lists the modules to import for each stage. */
  importOrder: string;
  library: string;
  lock: object;
};
