// What the conformance suite expects a server to offer, written on the page's public API.

const context = navigator.modelContext;
const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";
const SILENCE = "UklGRiYAAABXQVZFZm10IBAAAAABAAEAQB8AAIA+AAACABAAZGF0YQIAAAAAAA==";

const text = (value) => ({ type: "text", text: value });
const image = { type: "image", data: PIXEL, mimeType: "image/png" };
const embedded = (uri) => ({ type: "resource", resource: { uri, mimeType: "text/plain", text: "Embedded" } });
const fields = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });
const strings = (...names) => fields(Object.fromEntries(names.map((name) => [name, { type: "string" }])));
const choices = (...values) => values.map((value) => ({ const: value, title: value.toUpperCase() }));

const elicit = (client, key, requestedSchema = strings("name"), message = "Please answer") =>
  client.elicitInput({ message, requestedSchema }, { key });
const sample = (client, key, prompt = "Say something") =>
  client.createMessage({ messages: [{ role: "user", content: text(prompt) }], maxTokens: 100 }, { key });
const confirm = (client) => elicit(client, "confirm", fields({ ok: { type: "boolean" } }));

const tools = {
  simple_text: () => "Some text",
  image_content: () => ({ content: [image] }),
  audio_content: () => ({ content: [{ type: "audio", data: SILENCE, mimeType: "audio/wav" }] }),
  embedded_resource: () => ({ content: [embedded("test://embedded-resource")] }),
  multiple_content_types: () => ({ content: [text("Three kinds"), image, embedded("test://mixed")] }),
  error_handling() {
    throw Error("This tool always fails");
  },
  tool_with_progress(_, client) {
    for (const done of [0, 50, 100]) client.reportProgress(done, 100);
  },
  tool_with_logging(_, client) {
    for (const line of ["Started", "Working", "Done"]) client.log("info", line);
  },
  logging_tool: (_, client) => client.log("info", "Working"),
  sampling: ({ prompt }, client) => sample(client, undefined, prompt),
  elicitation: ({ message }, client) => elicit(client, undefined, strings("username", "email"), message),
  elicitation_sep1034_defaults: (_, client) =>
    elicit(
      client,
      undefined,
      fields(
        {
          name: { type: "string", default: "John Doe" },
          age: { type: "integer", default: 30 },
          score: { type: "number", default: 95.5 },
          status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
          verified: { type: "boolean", default: true },
        },
        [],
      ),
    ),
  elicitation_sep1330_enums: (_, client) =>
    elicit(
      client,
      undefined,
      fields(
        {
          untitledSingle: { type: "string", enum: ["option1", "option2"] },
          titledSingle: { type: "string", oneOf: choices("value1", "value2") },
          legacyEnum: { type: "string", enum: ["opt1", "opt2"], enumNames: ["One", "Two"] },
          untitledMulti: { type: "array", items: { type: "string", enum: ["option1", "option2"] } },
          titledMulti: { type: "array", items: { anyOf: choices("value1", "value2") } },
        },
        [],
      ),
    ),
  missing_capability: (_, client) => sample(client),
  streaming_elicitation: (_, client) => elicit(client),
  trigger_tool_change: () =>
    context.registerTool({ name: `t${Date.now()}`, description: "New", execute() {} }),
  trigger_prompt_change: () =>
    context.registerPrompt({ name: `p${Date.now()}`, description: "New", get() {} }),
  input_required_result_elicitation: async (_, client) =>
    `Hello, ${(await elicit(client, "user_name")).content?.name}!`,
  input_required_result_sampling: async (_, client) =>
    (await sample(client, "capital_question")).content.text,
  input_required_result_list_roots: (_, client) => client.listRoots({}, { key: "client_roots" }),
  // The call continues only if the client returned its state unchanged.
  input_required_result_request_state: (_, client) => confirm(client).then(() => "state-ok"),
  input_required_result_tampered_state: (_, client) => confirm(client),
  input_required_result_multiple_inputs: (_, client) =>
    Promise.all([
      elicit(client, "user_name"),
      sample(client, "greeting"),
      client.listRoots({}, { key: "client_roots" }),
    ]),
  input_required_result_multi_round: async (_, client) => [
    await elicit(client, "step1"),
    await elicit(client, "step2", strings("color")),
  ],
  input_required_result_capabilities: (_, client) =>
    Promise.all([
      client.clientCapabilities.elicitation && elicit(client),
      client.clientCapabilities.sampling && sample(client),
    ]),
};
for (const [name, run] of Object.entries(tools)) {
  // A client's answer has `content` too, and must not be mistaken for the tool's own result.
  const execute = async (args, client) => {
    const value = await run(args, client);
    return Array.isArray(value?.content)
      ? value
      : typeof value === "string"
        ? value
        : JSON.stringify(value ?? "Done");
  };
  context.registerTool({ name: `test_${name}`, description: name, execute });
}

const prompts = {
  simple_prompt: [[], () => [text("A prompt")]],
  prompt_with_arguments: [["arg1", "arg2"], ({ arg1, arg2 }) => [text(`${arg1} and ${arg2}`)]],
  prompt_with_embedded_resource: [["resourceUri"], ({ resourceUri }) => [embedded(resourceUri)]],
  prompt_with_image: [[], () => [image]],
  input_required_result_prompt: [
    [],
    async (_, client) => [text((await elicit(client, "user_context", strings("context"))).content.context)],
  ],
};
for (const [name, [names, make]] of Object.entries(prompts)) {
  context.registerPrompt({
    name: `test_${name}`,
    description: name,
    argsSchema: strings(...names),
    get: async (...given) => ({
      messages: (await make(...given)).map((content) => ({ role: "user", content })),
    }),
  });
}

const resources = {
  "static-text": () => ({ mimeType: "text/plain", text: "Static text" }),
  "static-binary": () => ({ mimeType: "image/png", blob: PIXEL }),
  "template/{id}/data": (params) => ({ mimeType: "application/json", text: JSON.stringify(params) }),
  "watched-resource": () => ({ text: "Watched" }),
};
for (const [name, make] of Object.entries(resources)) {
  const read = (_, params) => ({ contents: [make(params)] });
  context.registerResource({ uri: `test://${name}`, name, description: name, read });
}
