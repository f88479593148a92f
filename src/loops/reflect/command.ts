import type { FurtherCommand, LoopCommand } from "../../command/declaration.ts";
import type { FlagTable, OptionsOf } from "../../command/flags.ts";
import { AGENT_FLAGS, JSON_FLAG, RUN_FLAGS } from "../../command/shared-flags.ts";
import { path, text } from "../../command/values.ts";
import flagTemplate from "./command/flag.md";
import type { ReflectResult } from "./result.ts";

export type { ReflectResult };
export type ReflectOptions = OptionsOf<typeof FLAGS>;
export type ScheduleOptions = OptionsOf<typeof SCHEDULE_FLAGS>;
export type MemoryOptions = OptionsOf<typeof MEMORY_FLAGS>;

const GLOBAL_FLAG = { "--global": { help: "your own memory, across all projects" } } as const;
const SHARED_FLAG = { "--shared": { help: "put the rules in the team's instruction file" } } as const;
const MEMORY_FLAGS = { ...GLOBAL_FLAG, ...JSON_FLAG } as const;

const FLAGS = {
  "--logs": { takes: path("path"), isRepeatable: true, help: "read these logs, in place of the agents' own" },
  "--since": { takes: text("time"), help: "how far back to read, such as 24h (default: to the last good night)" },
  "--now": { takes: text("iso-time"), help: "take this for the present" },
  ...SHARED_FLAG,
  ...GLOBAL_FLAG,
  "--no-model": { help: "only report what code finds" },
  "--dry-run": { help: "write nothing" },
  ...AGENT_FLAGS,
  ...RUN_FLAGS,
} as const satisfies FlagTable;

const SCHEDULE_FLAGS = {
  "--at": { takes: text("time"), help: "the time of day (default: 02:00)" },
  "--print": { help: "show what would be installed" },
  "--status": { help: "show what is installed, and how the last night went" },
  "--remove": { help: "uninstall it" },
  "--foreground": { help: "stay running instead, as in a container" },
  "--scheduler": { takes: text("name"), help: "systemd, cron, launchd or schtasks (default: this system's)" },
  "--agent": { takes: text("name", "agents"), help: "the agent that reflects" },
  ...SHARED_FLAG,
  ...MEMORY_FLAGS,
} as const satisfies FlagTable;

const schedule: FurtherCommand<typeof SCHEDULE_FLAGS> = {
  name: "schedule",
  summary: "have this machine run `pawl reflect` every night",
  example: "pawl schedule --at 03:30",
  flags: SCHEDULE_FLAGS,
  loadPrepare: () => import("./command/schedule.ts"),
};

const flag: FurtherCommand<typeof MEMORY_FLAGS> = {
  name: "flag",
  args: [{ label: "text", isRequired: true, isList: true }],
  summary: "record a mistake that no log shows, for the next night",
  example: 'pawl flag "refactored when I asked for a fix"',
  flags: MEMORY_FLAGS,
  inAgent: {
    description: "Record a mistake of the agent's, for pawl to learn from",
    hint: "[WHAT WENT WRONG]",
    template: flagTemplate,
  },
  loadPrepare: () => import("./command/flag.ts"),
};

const lessons: FurtherCommand<typeof MEMORY_FLAGS> = {
  name: "lessons",
  args: [
    { label: "action", offer: ["add", "keep", "forget", "approve", "undo"] },
    { label: "id-or-text", isList: true },
  ],
  summary: "show the rules and whether they work; or add, keep, forget, approve, undo",
  example: "pawl lessons",
  flags: MEMORY_FLAGS,
  loadPrepare: () => import("./command/lessons.ts"),
};

export const reflect: LoopCommand<typeof FLAGS, [], ReflectResult> = {
  name: "reflect",
  rank: 6,
  summary: "learn from the agents' logs, and update their memory",
  example: "pawl reflect --dry-run",
  flags: FLAGS,
  roles: ["reflector"],
  inAgent: {
    hint: "[--since 24h] [--dry-run]",
    advice: "It needs no arguments.",
  },
  takesNotes: false,
  furtherCommands: [schedule, flag, lessons],
  loadPrepare: () => import("./command/prepare.ts"),
  loadLoop: async () => (await import("./loop.ts")).reflectLoop,
  loadAftermath: () => import("./command/aftermath.ts"),
  loadDemo: () => import("./command/demo.ts"),
};
