// Scenarios for test_records.py.

export async function listNames() {
  return (await document.modelContext.getTools()).map((tool) => tool.name);
}

/** Resolves once the browser lists a tool. */
export async function untilListed(name) {
  for (;;) {
    const changed = new Promise((resolve) =>
      document.modelContext.addEventListener("toolchange", resolve, { once: true }),
    );
    if ((await listNames()).includes(name)) return;
    await changed;
  }
}

export function countChanges() {
  window.changes = 0;
  navigator.modelContext.addEventListener("toolschanged", () => window.changes++);
}
