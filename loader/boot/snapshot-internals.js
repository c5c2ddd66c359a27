// Takes a snapshot of an interpreter's memory when the package is built, and restores it in a page.
//
// This is the one file that uses Pyodide's snapshots, Emscripten's linker and CPython's hash function.
// tests/build/test_snapshot.py checks it against the pinned Pyodide.
//
// A snapshot is a set of named parts:
//   layout         JSON, with what the linker keeps outside the memory
//   header         Pyodide's own record of the JavaScript objects that Python holds
//   hashed/LENGTH  all the strings of that length that were hashed, sorted and joined
//   memory/ADDRESS bytes that differ from those of an interpreter that has not started

/** @typedef {Map<string, Uint8Array>} Snapshot */
/** @typedef {{path: string, wasm: WebAssembly.Module}} Extension pydantic's, which the snapshot has imported */
/** @typedef {(settings: any) => Promise<any>} CreateModule */
/** @typedef {(address: number, length: number) => number} Hash */

const BLOCK_BYTES = 4096;
/** Engines differ in how many functions they add to the table, so the extension's begin at a multiple of this. */
const TABLE_ALIGNMENT = 1024;

/** The word that points to a trampoline for calls into C, in the engines that can compile it. */
const trampolineIndex = (/** @type {any} */ module) =>
  (module.__PyRuntime + module.HEAP32[module.__PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET / 4]) / 4;

/**
 * Create Emscripten's module with the extension linked first, which gives it the same addresses every time.
 * @param {CreateModule} createModule
 * @param {any} settings
 * @param {() => Promise<Extension>} getExtension
 * @returns {Promise<any>}
 */
function createLinked(createModule, settings, getExtension) {
  /** @param {any} module */
  async function link(module) {
    module.addRunDependency("extension");
    const { path, wasm } = await getExtension();
    module.wasmTable.grow(TABLE_ALIGNMENT - (module.wasmTable.length % TABLE_ALIGNMENT));
    const exports = await module.loadWebAssemblyModule(wasm, { loadAsync: true }, path);
    Object.assign(module.newDSO(path, undefined, exports), { global: false, exports });
    module.removeRunDependency("extension");
  }
  return new Promise((resolve, reject) => {
    settings.preRun.push((/** @type {any} */ module) => link(module).catch(reject));
    createModule(settings).then(resolve, reject);
  });
}

/**
 * Replace the function that hashes every `str` and `bytes`.
 * @param {any} module
 * @param {(original: Hash) => Hash} wrap
 */
function wrapHash(module, wrap) {
  const table = module.wasmTable;
  const index = module.HEAPU32[module._PyHash_GetFuncDef() / 4];
  table.set(index, table.get(module.addFunction(wrap(table.get(index)), "iii")));
}

/**
 * Whether sorted, joined strings of one length include the one at an address.
 * @param {Uint8Array} strings
 * @param {Uint8Array} memory
 * @param {number} address
 * @param {number} length
 */
function includes(strings, memory, address, length) {
  let [low, high] = [0, strings.length / length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    let difference = 0;
    for (let at = 0; at < length && !difference; at++) {
      difference = memory[address + at] - strings[middle * length + at];
    }
    if (!difference) return true;
    if (difference < 0) high = middle;
    else low = middle + 1;
  }
  return false;
}

/**
 * The snapshot's dicts depend on hashes with a seed of zero, and whoever knows the seed can make keys collide.
 * So only the strings that were hashed before the snapshot keep that seed. All others get a random one.
 * @param {any} module
 * @param {Uint8Array[]} hashed by length
 */
function randomizeHashes(module, hashed) {
  const index = module.__Py_HashSecret / 4;
  const [prefix, suffix] = crypto.getRandomValues(new Int32Array(2));
  wrapHash(module, (original) => (address, length) => {
    const isKnown = hashed[length] && includes(hashed[length], module.HEAPU8, address >>> 0, length);
    module.HEAP32[index] = isKnown ? 0 : prefix;
    module.HEAP32[index + 1] = isKnown ? 0 : suffix;
    return original(address, length);
  });
}

/**
 * @param {any} module
 * @param {Snapshot} snapshot
 */
function restoreMemory(module, snapshot) {
  const layout = JSON.parse(new TextDecoder().decode(snapshot.get("layout")));
  const { wasmTable, LDSO } = module;
  if (wasmTable.length !== layout.linkedFunctions) throw new Error("The snapshot is for another layout");
  wasmTable.grow(layout.functions - wasmTable.length);
  LDSO.loadedLibsByHandle[layout.handle] = LDSO.loadedLibsByName[layout.path];
  if (!module.growMemory(layout.bytes)) throw new Error("The snapshot does not fit in memory");

  const trampoline = module.HEAP32[trampolineIndex(module)];
  /** @type {Uint8Array[]} */
  const hashed = [];
  for (const [name, bytes] of snapshot) {
    const [kind, number] = name.split("/");
    if (kind === "memory") module.HEAPU8.set(bytes, Number(number));
    // A copy, so that the rest of the snapshot can be freed.
    if (kind === "hashed") hashed[Number(number)] = bytes.slice();
  }
  module.HEAP32[trampolineIndex(module)] = trampoline;
  randomizeHashes(module, hashed);
  // The C library asks for the time zone only once.
  const zoneNames = module.HEAPU32.subarray(module._tzname / 4, module._tzname / 4 + 2);
  module.__tzset_js(module._timezone, module._daylight, ...zoneNames);
}

/**
 * Return the options that make `loadPyodide` restore a snapshot.
 * @param {CreateModule} createModule
 * @param {Promise<Snapshot>} snapshot
 * @param {Promise<Extension>} extension
 * @param {() => Promise<unknown>} pause ends the task, after each long step
 */
export function restoreOptions(createModule, snapshot, extension, pause) {
  const getExtension = () => pause().then(() => extension);
  // Pyodide waits for this before it creates the module, and reads it only afterwards.
  const header = new Uint8Array(BLOCK_BYTES);
  return {
    _loadSnapshot: header,
    async createPyodideModule(/** @type {any} */ settings) {
      const [module, parts] = await Promise.all([
        createLinked(createModule, settings, getExtension),
        snapshot,
      ]);
      header.set(/** @type {Uint8Array} */ (parts.get("header")));
      await pause();
      restoreMemory(module, parts);
      await pause();
      return module;
    },
  };
}

/**
 * Return an `instantiateWasm` that gives Python the same answers on every machine.
 * @param {any} module
 */
function withFixedAnswers(module) {
  const { instantiateWasm } = module;
  return (/** @type {any} */ imports, /** @type {unknown} */ done) => {
    // What is seeded here is public in any case. A page seeds `random` again.
    imports.wasi_snapshot_preview1.random_get = (/** @type {number} */ at, /** @type {number} */ size) => {
      module.HEAPU8.fill(1, at, at + size);
      return 0;
    };
    // The one inline script that answers with a boolean says whether there is JSPI, as there is where this is restored.
    const runInline = imports.env.emscripten_asm_const_int;
    imports.env.emscripten_asm_const_int = (/** @type {number[]} */ ...args) => {
      const answer = runInline(...args);
      return answer === false ? true : answer;
    };
    return instantiateWasm(imports, done);
  };
}

/**
 * Start an interpreter, run code in it, and take a snapshot. Only the build calls this.
 * @param {(options: object) => Promise<any>} loadPyodide which must set PYTHONHASHSEED to 0
 * @param {CreateModule} createModule
 * @param {Extension} extension
 * @param {string} code
 * @returns {Promise<Snapshot>}
 */
export async function takeSnapshot(loadPyodide, createModule, extension, code) {
  /** @type {Set<string>} */
  const hashed = new Set();
  let unstarted = new Uint8Array();
  let linkedFunctions = 0;
  /** @param {any} module */
  function beforeStart(module) {
    module.HEAP32[trampolineIndex(module)] = 0;
    unstarted = module.HEAPU8.slice();
    linkedFunctions = module.wasmTable.length;
    wrapHash(module, (original) => (address, length) => {
      hashed.add(module.HEAPU8.subarray(address, address + length).join());
      return original(address, length);
    });
  }
  const pyodide = await loadPyodide({
    _makeSnapshot: true,
    _sysExecutable: "./this.program",
    createPyodideModule(/** @type {any} */ settings) {
      settings.instantiateWasm = withFixedAnswers(settings);
      settings.onRuntimeInitialized = () => beforeStart(settings);
      return createLinked(createModule, settings, async () => extension);
    },
  });
  pyodide.runPython(code, { globals: pyodide.toPy({}) });

  const { HEAPU8: memory, LDSO, wasmTable } = pyodide._module;
  // Pyodide refuses a snapshot unless its record of loaded packages is empty.
  for (const name of Object.keys(pyodide.loadedPackages)) delete pyodide.loadedPackages[name];
  const whole = pyodide.makeMemorySnapshot();
  // Pyodide copies into the memory all that follows its header, so the header must fill the block.
  const header = new Uint8Array(BLOCK_BYTES);
  header.set(whole.subarray(0, whole.length - memory.length));
  new Uint32Array(header.buffer)[1] = BLOCK_BYTES;
  const { path } = extension;
  const handle = Object.keys(LDSO.loadedLibsByHandle).find(
    (key) => LDSO.loadedLibsByHandle[key].name === path,
  );
  const layout = { path, handle, linkedFunctions, functions: wasmTable.length, bytes: memory.length };
  return new Map([
    ["layout", new TextEncoder().encode(JSON.stringify(layout))],
    ["header", header],
    ...sortedByLength([...hashed].map((text) => text.split(",").map(Number))),
    ...changedRanges(unstarted, memory),
  ]);
}

/**
 * @param {number[][]} strings
 * @returns {Generator<[string, Uint8Array]>}
 */
function* sortedByLength(strings) {
  /** @type {number[][][]} */
  const groups = [];
  for (const bytes of strings) {
    groups[bytes.length] ??= [];
    groups[bytes.length].push(bytes);
  }
  for (const [length, group] of Object.entries(groups)) {
    group.sort((first, second) => first.reduce((order, byte, at) => order || byte - second[at], 0));
    yield [`hashed/${length}`, Uint8Array.from(group.flat())];
  }
}

/**
 * @param {Uint8Array} before
 * @param {Uint8Array} after
 * @returns {Generator<[string, Uint8Array]>}
 */
function* changedRanges(before, after) {
  let start = 0;
  for (let block = 0; block <= after.length; block += BLOCK_BYTES) {
    const bytes = after.subarray(block, block + BLOCK_BYTES);
    if (bytes.some((byte, at) => byte !== (before[block + at] ?? 0))) continue;
    if (start < block) yield [`memory/${start}`, after.subarray(start, block)];
    start = block + BLOCK_BYTES;
  }
}
