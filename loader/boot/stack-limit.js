// Makes recursion through C raise RecursionError before it overflows the engine's stack, which is fatal.
//
// WebAssembly keeps a C function's frame in two places: the engine's stack, and a stack in linear memory.
// CPython watches only the second, which has 10 MB. So it is allowed a part of that which runs out first.
//
// This is the one file that knows the layout of CPython's thread state, and how Pyodide starts a task.
// tests/build/test_private_apis.py checks both against the pinned Pyodide.

/**
 * How much of the linear stack Python may use. V8's own stack is 977 KiB on a page and 497 KiB in a worker.
 * Recursion through Python code uses up to 3.5 bytes of that for each byte of this, in either wasm tier.
 */
const PAGE_BYTES = 240 * 1024;
const WORKER_BYTES = 116 * 1024;
/** A task that can suspend (JSPI) has an engine stack of its own, as large as a page's on every thread. */
const TASK_BYTES = PAGE_BYTES;

/**
 * Find `c_stack_soft_limit`, which follows `c_stack_top` in a thread state. CPython's own setter also moves
 * the hard limit, and then aborts when an extension with large frames passes both between two checks.
 * @param {any} module
 * @returns {number} its offset, in words
 */
function findSoftLimit(module) {
  const threadState = module._PyThreadState_Get();
  const [top, end] = [module._emscripten_stack_get_base(), module._emscripten_stack_get_end()];
  module._PyUnstable_ThreadState_SetStackProtection(threadState, end, top - end);
  return module.HEAPU32.indexOf(top, threadState / 4) - threadState / 4 + 1;
}

/**
 * Limit the stack from now on. Suspended tasks keep their part of the linear stack and their thread state,
 * so the limit is set again wherever other code begins.
 * @param {any} pyodide with no Python code running
 * @returns {(address?: number) => number} for core/stack_limit.py
 */
export function limitStack({ _module: module }) {
  const threadBytes = "WorkerGlobalScope" in globalThis ? WORKER_BYTES : PAGE_BYTES;
  const offset = findSoftLimit(module);
  const fullStack = module.HEAPU32[module._PyThreadState_Get() / 4 + offset];

  /**
   * Set the address at which the running code gets a RecursionError, and return the one before.
   * @param {number} address
   */
  function swapLimit(address = fullStack) {
    const threadState = module._PyThreadState_GetUnchecked() >>> 0;
    // A fatal error can leave none.
    if (!threadState) return address;
    const index = threadState / 4 + offset;
    const previous = module.HEAPU32[index];
    module.HEAPU32[index] = address;
    return previous;
  }
  const allow = (/** @type {number} */ bytes) => swapLimit(Math.max(module.stackSave() - bytes, fullStack));

  const startTask = module.promisingApply;
  module.promisingApply = async (/** @type {unknown[]} */ ...args) => {
    allow(TASK_BYTES);
    const task = startTask(...args);
    allow(threadBytes);
    const result = await task;
    // A task that was suspended leaves its own thread state behind.
    allow(threadBytes);
    return result;
  };
  // scripts/runtime_build/patches.py adds this hook.
  module.onSuspend = () => allow(threadBytes);
  allow(threadBytes);
  return swapLimit;
}
