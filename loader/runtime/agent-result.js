// What the standard's callers get of an MCP result. They read all of it as text, so they would read its data twice.

/**
 * Leave out `structuredContent` if a text block says the same, also where it only wraps that as `result`.
 * @param {any} result
 */
export function withoutRepeatedData(result) {
  const { structuredContent: data, ...rest } = result ?? {};
  if (data === undefined || !Array.isArray(rest.content)) return result;
  const json = JSON.stringify(data);
  /** @param {unknown} value */
  const isData = (value) => json === JSON.stringify(value) || json === JSON.stringify({ result: value });
  const repeatsData = (/** @type {any} */ block) => {
    try {
      return isData(block.text) || isData(JSON.parse(block.text));
    } catch {
      return false;
    }
  };
  return rest.content.some((/** @type {any} */ block) => block?.text && repeatsData(block)) ? rest : result;
}
