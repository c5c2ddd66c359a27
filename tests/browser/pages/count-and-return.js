// Calls `count`, leaves for /away.html, and on its return reports the next count.
window.onpageshow = async ({ persisted }) => {
  const count = (await mc.callTool({ name: "count" })).content[0].text;
  if (sessionStorage.seen) {
    fetch("/report", { method: "POST", body: JSON.stringify({ persisted, count }) });
  } else {
    sessionStorage.seen = 1;
    location.assign("/away.html");
  }
};
