// What guards and restores an interpreter. It is apart from boot.js, which all the large downloads wait for.

export { CrashWatcher } from "./crashes.js";
export { restoreOptions } from "./snapshot-internals.js";
export { limitStack } from "./stack-limit.js";
