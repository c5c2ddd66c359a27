// Measures a page from its navigation to its first result.
{
  // The browser's long-task observer misses Python's start. A timer sees it.
  let lastTick = performance.now();
  let stall = 0;
  const tick = () => {
    const now = performance.now();
    stall = Math.max(stall, now - lastTick);
    lastTick = now;
  };
  const timer = setInterval(tick, 4);

  let memory;
  for (const name of ["instantiate", "instantiateStreaming"]) {
    const original = WebAssembly[name];
    WebAssembly[name] = async (source, imports) => {
      const made = await original(source, imports);
      memory ??= imports?.env?.memory ?? (made.instance ?? made).exports.memory;
      return made;
    };
  }

  window.firstResult = async (call) => {
    await call();
    const time = performance.now();
    tick();
    clearInterval(timer);
    return { time, stall, memory: memory?.buffer.byteLength ?? 0 };
  };
}
