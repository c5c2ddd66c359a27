// Leaves for /away.html during a call, and reports the replies once the page is restored.
const client = wire(),
  interrupted = client.call("slow");
window.begun.then(() => location.assign("/away.html"));
window.onpageshow = async ({ persisted }) => {
  if (!persisted && !sessionStorage.seen) {
    sessionStorage.seen = 1;
    return;
  }
  const replies = persisted ? [await interrupted, await client.call("quick")] : [];
  fetch("/report", {
    method: "POST",
    body: JSON.stringify(replies.map(({ result }) => result.content[0].text)),
  });
};
