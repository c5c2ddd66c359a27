// For `pywebmcp list` only: reports each registration that fails, even if the page catches the error.
(() => {
  const METHODS = ["registerTool", "registerResource", "registerPrompt", "provideContext"];
  const wrappers = new WeakSet();
  let depth = 0;

  /** @param {object | undefined} context */
  function watch(context) {
    for (const method of METHODS) {
      const original = context?.[method];
      if (typeof original !== "function" || wrappers.has(original)) continue;
      const wrapper = new Proxy(original, {
        apply(target, self, [descriptor, options]) {
          // A runtime may forward a registration to the native context. Report only the outer call.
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
      wrappers.add(wrapper);
      Reflect.set(context, method, wrapper);
    }
  }

  function watchAll() {
    for (const context of [navigator.modelContext, document.modelContext]) watch(context);
  }

  watchAll();
  // A script's load event fires after it has run and before the page's next script, so a runtime is
  // wrapped before the page can use it.
  document.addEventListener("load", watchAll, true);
})();
