// webmcp.mjs. Without a document, as in server-side rendering, its functions do nothing.

import { load } from "./main.js";

const { url } = import.meta;
const idle = async () => {};

export const {
  initializeWebModelContext = idle,
  cleanupWebModelContext = idle,
  start = idle,
  runPython = idle,
} = /** @type {Partial<ReturnType<typeof load>>} */ (
  globalThis.document
    ? load(
        url,
        [...document.scripts].find((script) => script.src === url),
      )
    : {}
);
