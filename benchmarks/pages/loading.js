/** Call this on the line after the tag. */
window.loadAndRegister = () => {
  for (let n = 0; n < 20; n++) document.modelContext.registerTool(echoTool(`tool${n}`));
  return { time: performance.now() - beforeTag };
};
