// The entry point of webmcp.js.

import { load } from "./main.js";

const tag = /** @type {HTMLScriptElement | null} */ (document.currentScript);
load(tag?.src || document.baseURI, tag);
