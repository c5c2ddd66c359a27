// Imports the parts of the bundle that load on demand.

/** @import { LoaderApi } from "./types.js" */

import { addressOf } from "./addresses.js";
import { attributes } from "./options.js";
import { site } from "./site.js";

const TIMEOUT_MS = 20_000;

/** @type {Map<string, Promise<any>>} */
const loading = new Map();
/** @type {LoaderApi} */
let loaderApi;
let failures = 0;

/**
 * @param {string} url the address of our script
 * @param {LoaderApi} api
 */
export function configureModules(url, api) {
  site.scriptUrl = url;
  site.files = attributes.files;
  loaderApi = api;
}

/**
 * Import a module and return what its default export makes of the loader's API. Only a failure is tried again.
 * @param {string} path
 * @param {unknown} [argument] its second argument
 */
export function loadModule(path, argument) {
  const url = addressOf(site, path, failures ? `retry=${failures}` : "");
  const result =
    loading.get(path) ??
    importInTime(url)
      .then((module) => module.default(loaderApi, argument))
      .catch((error) => {
        loading.delete(path);
        failures++;
        throw error;
      });
  loading.set(path, result);
  return result;
}

/** @param {string} url */
const importInTime = (url) =>
  new Promise((resolve, reject) => {
    const fail = (hint = "") =>
      reject(Error(`${url} did not load: check the file, CORS and script-src.${hint}`));
    setTimeout(fail, TIMEOUT_MS);
    import(/* @vite-ignore */ /* webpackIgnore: true */ url).then(resolve, () =>
      // A failed import does not say why, but the host's answer may.
      fetch(url).then(
        (response) => fail(hintFor(response)),
        () => fail(),
      ),
    );
  });

/** @param {Response} response */
function hintFor(response) {
  const type = `${response.headers.get("content-type")}`;
  if (!response.ok || type.includes("html")) return " Was the script renamed or moved?";
  return type.includes("script") ? "" : ` Its media type is ${type}.`;
}
