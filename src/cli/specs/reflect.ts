import { AGENT_FLAGS, flag, JSON_FLAG, LIMIT_FLAGS, repeatable } from "../flags.ts";
import type { CommandSpec, LoopSpec } from "./spec.ts";

const GLOBAL = flag("--global", "your own memory, across all projects");
const SHARED = flag("--shared", "put the rules in the team's instruction file");

export const reflect: LoopSpec = {
  usage: "reflect",
  summary: "learn from the agents' logs, and update their memory",
  example: "pawl reflect --dry-run",
  flags: [
    repeatable("--logs <path>", "read these logs, in place of the agents' own"),
    flag("--since <time>", "how far back to read, such as 24h (default: to the last good night)"),
    flag("--now <iso-time>", "take this for the present"),
    SHARED,
    GLOBAL,
    flag("--no-model", "only report what code finds"),
    flag("--dry-run", "write nothing"),
    ...AGENT_FLAGS,
    ...LIMIT_FLAGS,
  ],
  load: () => import("../commands/reflect.ts"),
  loadDemo: () => import("../demos/reflect.ts"),
};

export const MEMORY_COMMANDS: CommandSpec[] = [
  {
    usage: "schedule",
    summary: "have this machine run `pawl reflect` every night",
    example: "pawl schedule --at 03:30",
    flags: [
      flag("--at <time>", "the time of day (default: 02:00)"),
      flag("--print", "show what would be installed"),
      flag("--status", "show what is installed, and how the last night went"),
      flag("--remove", "uninstall it"),
      flag("--foreground", "stay running instead, as in a container"),
      flag("--scheduler <name>", "systemd, cron, launchd or schtasks (default: this system's)"),
      flag("--agent <name>", "the agent that reflects"),
      SHARED,
      GLOBAL,
      JSON_FLAG,
    ],
    load: () => import("../commands/schedule.ts"),
  },
  {
    usage: "flag <text...>",
    summary: "record a mistake that no log shows, for the next night",
    example: 'pawl flag "refactored when I asked for a fix"',
    flags: [GLOBAL, JSON_FLAG],
    load: () => import("../commands/flag.ts"),
  },
  {
    usage: "lessons [action] [id]",
    summary: "show the rules and whether they work; or forget ID, approve ID, undo",
    example: "pawl lessons",
    flags: [GLOBAL, JSON_FLAG],
    load: () => import("../commands/lessons.ts"),
  },
];
