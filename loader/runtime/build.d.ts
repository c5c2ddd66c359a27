// What builder/interpreter.py writes into boot.js.

declare const BUILD: {
  emscripten: string;
  pyodide: string;
  archives: Record<"start" | "authoring" | "installer", [path: string, size: number][]>;
  library: string;
  lock: object;
};
