// For `pywebmcp list` only: reports each registration that is refused, even if the page catches the error.
(() => {
  const METHODS = ["registerTool", "registerResource", "registerPrompt", "provideContext"];
  const seen = new WeakSet();
  let depth = 0;

  /** @param {object | undefined} context */
  function watch(context) {
    for (const method of METHODS) {
      const original = context?.[method];
      if (typeof original !== "function" || seen.has(original)) continue;
      const watched = new Proxy(original, {
        apply(target, self, [descriptor, options]) {
          // A runtime that mirrors into the browser's context is refused once, not twice.
          const isOutermost = depth++ === 0;
          const report = (error) => {
            if (!isOutermost || options?.signal?.aborted) return;
            const name = JSON.stringify(descriptor?.name) ?? "";
            console.warn(`pywebmcp: ${method}(${name}) was refused: ${error?.message ?? error}`);
          };
          try {
            const result = Reflect.apply(target, self, [descriptor, options]);
            result?.catch?.(report);
            return result;
          } catch (error) {
            report(error);
            throw error;
          } finally {
            depth--;
          }
        },
      });
      seen.add(watched);
      Reflect.set(context, method, watched);
    }
  }

  function watchAll() {
    for (const context of [navigator.modelContext, document.modelContext]) watch(context);
  }

  watchAll();
  // A runtime's script has run by the time that it loads, and the page's next script has not.
  document.addEventListener("load", watchAll, true);
})();
