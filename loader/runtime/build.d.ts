// What builder/interpreter.py writes into boot.js.

type ArchiveName = "start" | "server" | "jsonschema" | "authoring" | "installer";

declare const BUILD: {
  emscripten: string;
  pyodide: string;
  archives: Record<ArchiveName, [path: string, size: number][]>;
  /** The path, in the interpreter, of the JSON that lists the modules to import for each stage. */
  importOrder: string;
  library: string;
  lock: object;
};
