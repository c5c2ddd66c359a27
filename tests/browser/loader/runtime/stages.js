// Drives boot.js as the runtime does, but with a tool host alone.

let booted;
let runSource;

export async function startToolHost(bootUrl, packages) {
  const scriptUrl = new URL("/webmcp/webmcp.js", location.href).href;
  const site = { scriptUrl, packages };
  booted = await (await import(bootUrl)).boot(["authoring"], site);
  let receive;
  let answer;
  const port = {
    send(fields, json) {
      const { type, id } = JSON.parse(fields);
      if (type === "ping") receive(JSON.stringify({ type: "result", id }), undefined);
      if (id === 1 && (type === "result" || type === "error"))
        answer(type === "result" ? "ran" : fields + json);
    },
    listen(listener) {
      receive = listener;
    },
  };
  booted.interpreter.start_tool_host(port, booted.bundle, "page");
  runSource = (source) =>
    new Promise((resolve) => {
      answer = resolve;
      receive(JSON.stringify({ type: "run_source", id: 1, source }), undefined);
    });
}

export const run = (source) => runSource(source);

export const load = (...stages) => Promise.all(stages.map((stage) => booted.bundle.load(stage)));
