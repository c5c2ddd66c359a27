// What the modules that load on demand use of the loader. They are built apart, so they cannot import it.

import { dispatchToolCall, runCallback, ValidationError } from "./callbacks.js";
import { createRegistration, standardDescriptor } from "./descriptors.js";
import { nextTask, queueToolsChanged } from "./events.js";
import { agentSubmissions, shadows } from "./forms.js";
import { descendantFrames, thisFrame, toListedTool, toolsOf } from "./frames.js";
import { loadModule } from "./modules.js";
import { attributes, resolveAddress } from "./options.js";
import { eventInterfaces } from "./polyfill.js";
import { loadRecords, loadRuntime, python, request, untilServing } from "./python.js";
import { backends, completeRegistrations } from "./readiness.js";
import { add, changeListeners, registrations, remove } from "./registrations.js";
import { rewritePseudoClasses } from "./selectors.js";
import { site } from "./site.js";
import { callHistory, exposed, mocks, openCalls, page, pendingWaits } from "./state.js";
import { takeServerCalls } from "./testing.js";

export const loaderApi = {
  page,
  python,
  site,
  attributes,
  resolveAddress,
  backends,
  exposed,
  mocks,
  callHistory,
  takeServerCalls,
  openCalls,
  pendingWaits,
  loadModule,
  loadRecords,
  loadRuntime,
  untilServing,
  completeRegistrations,
  request,

  registrations,
  changeListeners,
  createRegistration,
  add,
  remove,

  runCallback,
  dispatchToolCall,
  ValidationError,

  nextTask,
  queueToolsChanged,
  eventInterfaces,
  descendantFrames,
  thisFrame,
  toolsOf,
  toListedTool,
  standardDescriptor,

  agentSubmissions,
  shadows,
  rewritePseudoClasses,
};
