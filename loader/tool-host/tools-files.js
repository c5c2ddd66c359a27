// Which tools files and package index the tag names.

/** @import { LoaderApi } from "../types.js" */

/**
 * The URLs in `data-webmcp-python`.
 * @param {LoaderApi} loader
 */
export function toolsFileUrls({ attributes: { python = "" }, resolveAddress }) {
  const addresses = python.split(/[,\n]/).map((address) => address.trim());
  return [...new Set(addresses.filter(Boolean).map(resolveAddress))];
}

/**
 * The URL in `data-webmcp-index`, if there is one.
 * @param {LoaderApi} loader
 */
export const packageIndexUrl = ({ attributes: { index }, resolveAddress }) =>
  index?.trim() ? resolveAddress(index.trim()) : undefined;

/** @param {string} url */
export const fileName = (url) => url.split(/[?#]/)[0].split("/").pop();
