// The entry point of webmcp.mjs. Without a document, as in server-side rendering, its functions do nothing.

import { load } from "./main.js";

const { url } = import.meta;
const findTag = () => [...document.scripts].find((script) => script.src === url);
const doNothing = async () => {};

/** @type {Partial<ReturnType<typeof load>>} */
const api = globalThis.document ? load(url, findTag()) : {};

export const {
  initializeWebModelContext = doNothing,
  cleanupWebModelContext = doNothing,
  start = doNothing,
  runPython = doNothing,
  expose = doNothing,
  callPython = doNothing,
  addBackend = doNothing,
  inspect = doNothing,
} = api;
