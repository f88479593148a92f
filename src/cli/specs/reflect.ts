import { AGENT_FLAGS, flag, GLOBAL_FLAG, LIMIT_FLAGS, repeatable, SHARED_FLAG } from "../flags.ts";
import type { LoopSpec } from "./spec.ts";

export const reflect: LoopSpec = {
  usage: "reflect",
  summary: "learn from the agents' logs, and update their memory",
  example: "pawl reflect --dry-run",
  flags: [
    repeatable("--logs <path>", "read these logs, in place of the agents' own"),
    flag("--since <time>", "how far back to read, such as 24h (default: to the last good night)"),
    flag("--now <iso-time>", "take this for the present"),
    SHARED_FLAG,
    GLOBAL_FLAG,
    flag("--no-model", "only report what code finds"),
    flag("--dry-run", "write nothing"),
    ...AGENT_FLAGS,
    ...LIMIT_FLAGS,
  ],
  load: () => import("../commands/reflect.ts"),
  loadDemo: () => import("../demos/reflect.ts"),
};
