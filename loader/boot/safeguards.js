// What guards a running interpreter. It is apart from boot.js, which all the large downloads wait for.

export { CrashWatcher } from "./crashes.js";
export { limitStack } from "./stack-limit.js";
