// Shows what an agent has put in the cart. Only the lines are replaced, so a half-typed address stays.
document.addEventListener("webmcp:backend-result", async ({ detail }) => {
  if (detail.name !== "set_quantity" || detail.result.isError) return;
  const lines = document.querySelector("#lines");
  const response = await fetch(location.href);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("#lines");
  if (fresh) lines.replaceChildren(...fresh.children);
});

// An address that has not been sent yet outlasts a visit to the products. The form's URL names this cart alone.
for (const input of document.querySelectorAll(".fields input")) {
  const key = `${input.form.action}#${input.name}`;
  input.value = sessionStorage.getItem(key) ?? input.value;
  input.addEventListener("input", () => sessionStorage.setItem(key, input.value));
}
