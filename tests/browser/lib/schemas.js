// Real schema libraries, as a page would bring them.
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { z as z4 } from "zod";
import { z as z3 } from "zod-3";

Object.assign(window, { z3, z4, v, toStandardJsonSchema });
