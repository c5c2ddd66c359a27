// What builder/wasm.py writes into boot.js.

declare const WASM: [path: string, size: number];
