// What is measured once `client` is connected. Each function returns milliseconds.
{
  let lastNumber = 0;
  const newName = () => `measured${++lastNumber}`;

  Object.assign(window, {
    async roundTrip() {
      const name = newName();
      await register([echoTool(name)]);
      expect((await client.callTool({ name, arguments: { f0: 1 } })).isError, true);
      const call = async () => expect(await client.text(name, { f0: "hello" }), "hello");
      await meanTime(200, call);
      return meanTime(300, call);
    },

    async largeResult(bytes) {
      const name = newName();
      const text = 'A line of a long answer, with "quotes".\n'.repeat(bytes / 40);
      await register([{ ...echoTool(name), execute: () => textResult(text) }]);
      const call = async () => expect((await client.text(name, { f0: "" })).length, bytes);
      await call();
      return meanTime(3, call);
    },

    async registerAndList(count) {
      const tools = Array.from({ length: count - 1 }, (_, n) => echoTool(`tool${n}`));
      return meanTime(1, async () => {
        for (const tool of tools) navigator.modelContext.registerTool(tool);
        expect((await client.listTools({}, { timeout: 600_000 })).tools.length, count);
      });
    },
  });
}
