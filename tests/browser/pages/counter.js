// A tool that adds to the page's <output>.
if ("modelContext" in navigator)
  navigator.modelContext.provideContext({
    tools: [
      {
        name: "add",
        description: "Add to the total",
        inputSchema: { type: "object", properties: { by: { type: "number" } }, required: ["by"] },
        async execute({ by }) {
          const total = document.querySelector("output");
          total.value = Number(total.value) + by;
          return { content: [{ type: "text", text: `Now ${total.value}` }] };
        },
      },
    ],
  });
