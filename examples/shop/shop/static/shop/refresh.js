// Shows what an agent has put in the cart. Only the lines are replaced, so a half-typed address stays.
document.addEventListener("webmcp:backend-result", async ({ detail }) => {
  if (detail.name !== "set_quantity" || detail.result.isError) return;
  const lines = document.querySelector("#lines");
  const response = await fetch(location.href);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("#lines");
  if (fresh) lines.replaceChildren(...fresh.children);
});
