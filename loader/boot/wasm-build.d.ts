// What builder/wasm.py writes into boot.js.

declare const WASM: Record<"probe" | "plain" | "gzip", [path: string, size: number]>;
