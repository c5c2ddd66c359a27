// Which tools files the tag names.

/**
 * The URLs in `data-webmcp-python`.
 * @param {Record<string, string>} attributes
 */
export function toolsFileUrls({ python = "" }) {
  const addresses = python.split(/[,\n]/).map((address) => address.trim());
  const urls = addresses
    .filter(Boolean)
    .map((address) => URL.parse(address, document.baseURI)?.href ?? address);
  return [...new Set(urls)];
}

/** @param {string} url */
export const fileName = (url) => url.split(/[?#]/)[0].split("/").pop();
