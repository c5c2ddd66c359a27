// Registers the declarations that the build recorded, so that listing them needs no Python.

/** @import { Installation, LoaderApi, Records, Registration } from "../types.js" */

import { toolsFileUrls } from "../tool-host/tools-files.js";
import { contentHash, fetchContent } from "./hash.js";

/** @typedef {FileRecord["declared"][number] & {fileUrl: string}} RecordedDeclaration */

/**
 * What the recorded files among these leave declared once they have run in order.
 * @param {string[]} urls
 * @param {FileRecord[]} records
 */
async function findDeclarations(urls, records) {
  const contents = await Promise.all(urls.map(fetchContent));
  const hashes = contents.map((content) => content && contentHash(content));
  /** @type {Map<string, RecordedDeclaration>} */
  const declarations = new Map();
  const matched = new Set();
  const unrecordedUrls = [];
  const instructions = [];
  for (const [index, url] of urls.entries()) {
    const record = records.find(
      ({ hash, requires }) => hash === hashes[index] && requires.every((each) => matched.has(each)),
    );
    if (!record) {
      unrecordedUrls.push(url);
      continue;
    }
    matched.add(record.hash);
    instructions.push(...record.instructions);
    for (const { kind, key } of [...record.removed, ...record.declared])
      declarations.delete(`${kind} ${key}`);
    for (const each of record.declared)
      declarations.set(`${each.kind} ${each.key}`, { ...each, fileUrl: url });
  }
  return { declarations: [...declarations.values()], unrecordedUrls, contents, instructions };
}

/**
 * @param {LoaderApi} loader
 * @param {FileRecord[]} records
 * @returns {Promise<Records>}
 */
async function matchRecords(loader, records) {
  const { declarations, ...found } = await findDeclarations(toolsFileUrls(loader), records);
  /** @type {Installation | undefined} */
  let registeredIn;
  let isComplete = !found.unrecordedUrls.length;

  /**
   * @param {RecordedDeclaration} declaration
   * @param {AbortSignal} signal removes it
   */
  function addPlaceholder({ kind, completes, json, fileUrl }, signal) {
    /** @type {Registration} */
    const placeholder = loader.createRegistration(kind, JSON.parse(json), loader.registrations[kind], {
      source: "python",
      completes,
      isPlaceholder: true,
      invoke: async (...args) => (await loader.loadRuntime()).invokePlaceholder(placeholder, ...args),
    });
    placeholder.fileUrl = fileUrl;
    loader.add(placeholder);
    signal.addEventListener("abort", () => loader.remove(placeholder));
  }

  return {
    ...found,
    register() {
      const { installation } = loader.page;
      if (!installation || installation === registeredIn) return isComplete;
      if (loader.python.hasStartedFiles) return false;
      registeredIn = installation;
      for (const declaration of declarations) {
        try {
          addPlaceholder(declaration, installation.abortController.signal);
        } catch {
          // Running the file gives the same refusal, and reports it with the line.
          isComplete = false;
        }
      }
      return isComplete;
    },
  };
}

/** @param {LoaderApi} loader */
export default function createMatcher(loader) {
  /** @type {Promise<Records> | undefined} */
  let matched;
  // A bundle has the records that its build made. A tag helper writes them into the tag.
  return (/** @type {FileRecord[] | undefined} */ records) =>
    (matched ??= matchRecords(loader, records ?? JSON.parse(loader.attributes.records)));
}
