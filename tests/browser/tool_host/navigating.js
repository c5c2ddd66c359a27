// Scenarios for test_navigating.py.

/** Each call is held until the one before it has its answer. The answers go in `sessionStorage`. */
export function addRows(count) {
  const client = wire();
  const calls = [];
  const answers = [];
  const allBegun = deferred();
  WebMCP.expose("write", async (number) => {
    if (number === count - 1) allBegun.resolve();
    await allBegun.promise;
    await calls[number - 1];
    // A request takes long enough for a navigation that had begun to show.
    await fetch("/tools.py");
  });
  navigation.addEventListener("navigate", () => sessionStorage.setItem("answers", JSON.stringify(answers)), {
    once: true,
  });
  for (let number = 0; number < count; number++) {
    calls.push(client.call("add_row", { number }).then(({ result }) => answers.push(result.content[0].text)));
  }
}
