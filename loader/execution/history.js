// Adds the calls that Python never sees to the testing API's history. core/limits.py has the same limits.

/** @import { LoaderApi } from "../types.js" */

const MAX_CALLS = 1000;
const MAX_CHARACTERS = 4 * 1024 * 1024;

/**
 * @param {LoaderApi} loader
 * @param {string} toolName
 * @param {unknown} args
 */
export function recordCall({ callHistory, takeServerCalls }, toolName, args) {
  // Taking over what the server has recorded so far keeps the calls in order.
  for (const call of [...takeServerCalls(), { toolName, arguments: args, timestamp: Date.now() }])
    callHistory.push(JSON.stringify(call));
  let size = callHistory.reduce((sum, text) => sum + text.length, 0);
  while (callHistory.length > MAX_CALLS || (size > MAX_CHARACTERS && callHistory.length > 1))
    size -= callHistory.shift()?.length ?? 0;
}
