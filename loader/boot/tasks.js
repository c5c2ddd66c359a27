// Splits long work into short tasks, so that the page stays responsive.

const TASK_MS = 15;

/** Let the page handle input and paint. A timer would take a second in a background tab. */
export function yieldToPage() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}

/**
 * Do the work for each item in turn, in tasks of its own. What the caller does next is in another.
 * @template T
 * @param {Iterable<T>} items
 * @param {(item: T) => void} work
 */
export async function inShortTasks(items, work) {
  let deadline = 0;
  for (const item of items) {
    if (performance.now() >= deadline) {
      await yieldToPage();
      deadline = performance.now() + TASK_MS;
    }
    work(item);
  }
  await yieldToPage();
}
