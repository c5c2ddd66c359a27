// What runs in the page. It is the same for both runtimes, and uses only what both offer.

const text = (value) => ({ content: [{ type: "text", text: value }] });

const echo = (name, fields = 1) => ({
  name,
  description: "Give the first field back",
  inputSchema: {
    type: "object",
    properties: Object.fromEntries(Array.from({ length: fields }, (_, n) => [`f${n}`, { type: "string" }])),
    required: ["f0"],
  },
  execute: ({ f0 }) => text(f0),
});

const register = (tools) => Promise.all(tools.map((tool) => document.modelContext.registerTool(tool)));

function expect(found, wanted) {
  if (found !== wanted) throw Error(`Got ${found}, not ${wanted}`);
}

async function mean(times, work) {
  const start = performance.now();
  for (let n = 0; n < times; n++) await work();
  return (performance.now() - start) / times;
}

// The browser's long-task observer misses Python's start. A timer sees it.
const heart = { last: performance.now(), longest: 0 };
function beat() {
  const now = performance.now();
  Object.assign(heart, { last: now, longest: Math.max(heart.longest, now - heart.last) });
}
const pulse = setInterval(beat, 4);

let client;

window.measures = {
  /** Call on the line after the tag, with the time from the line before it. */
  quiet(before) {
    for (let n = 0; n < 20; n++) document.modelContext.registerTool(echo(`tool${n}`));
    return { load: performance.now() - before };
  },

  async first(python) {
    if (!python) await register([echo("echo")]);
    client = await connect();
    expect(await client.text("echo", { f0: "hello" }), "hello");
    const first = performance.now();
    beat();
    clearInterval(pulse);
    return { first, stall: heart.longest };
  },

  async call(fields) {
    const name = `echo${fields}`;
    await register([echo(name, fields)]);
    const args = Object.fromEntries(Array.from({ length: fields }, (_, n) => [`f${n}`, "hello"]));
    expect((await client.callTool({ name, arguments: { ...args, f0: 1 } })).isError, true);
    const work = async () => expect(await client.text(name, args), "hello");
    await mean(200, work);
    return mean(500, work);
  },

  async result(bytes) {
    const name = `result${bytes}`;
    const value = 'A line of a long answer, with "quotes".\n'.repeat(bytes / 40);
    await register([{ ...echo(name), execute: () => text(value) }]);
    const work = async () => expect((await client.text(name, { f0: "" })).length, bytes);
    await work();
    return mean(3, work);
  },

  async list(count) {
    const tools = Array.from({ length: count - 1 }, (_, n) => echo(`tool${n}`));
    return mean(1, async () => {
      await register(tools);
      expect((await client.listTools({}, { timeout: 600_000 })).tools.length, count);
    });
  },
};
