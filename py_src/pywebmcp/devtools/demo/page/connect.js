// The button that opens the inspector, which any page with the script tag can do.

const problem = /** @type {HTMLElement} */ (document.getElementById("problem"));

document.getElementById("connect")?.addEventListener("click", async () => {
  problem.textContent = "";
  try {
    await WebMCP.inspect();
  } catch (error) {
    problem.textContent = /** @type {Error} */ (error).message;
  }
});
