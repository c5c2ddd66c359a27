// Tells which of the protocol's messages make the tool host run the author's code.

const RUNS_CODE = ["invoke", "run_source", "call_python"];

/**
 * @param {string} fields
 * @returns {{type: string, id: number, runsCode: boolean, isAnswer: boolean, error?: import("../protocol.js").ErrorInfo}}
 */
export function readFields(fields) {
  const message = JSON.parse(fields);
  return {
    ...message,
    runsCode: RUNS_CODE.includes(message.type),
    isAnswer: ["result", "error"].includes(message.type),
  };
}
