// What builder/interpreter.py writes into boot.js.

declare const BUILD: {
  emscripten: string;
  safeguards: string;
  pyodide: string;
  archives: Record<string, [path: string, size: number][]>;
  /** The path, in the interpreter, of the JSON that lists the modules to import for each stage. */
  importOrder: string;
  library: string;
  lock: object;
};
