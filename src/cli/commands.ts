import type { Option } from "commander";
import { AGENT_FLAGS, flag, LIMIT_FLAGS, RESULT_AS_JSON, repeatable } from "./flags.ts";

interface CommandSpec {
  /** The name and its arguments, as `--help` shows them. */
  usage: string;
  summary: string;
  example: string;
  flags?: Option[];
  /** The module's `run` takes the arguments and then the flags, and gives the exit code. */
  load(): Promise<{ run(...args: never[]): Promise<number> }>;
}

const JSON_FLAG = flag("--json", "print JSON");
const GLOBAL = flag("--global", "your own memory, across all projects");
const SHARED = flag("--shared", "put the rules in the team's instruction file");

export const COMMANDS: CommandSpec[] = [
  {
    usage: "goal [objective]",
    summary: "build until the checks hold and a judge finds the objective met",
    example: 'pawl goal "make the parser accept ISO dates" --check "npm test"',
    flags: [
      flag("--file <path>", "read the objective from a file, such as PROMPT.md"),
      repeatable("--check <command>", "a command that must pass"),
      flag("--holdout <command>", "a last check, hidden from the builder"),
      flag("--tests-first", "have failing tests written first, and protect them"),
      flag("--no-judge", "let the checks alone decide"),
      repeatable("--protect <glob>", "files that the builder may not change"),
      repeatable("--unprotect <glob>", "protected files that it may change"),
      repeatable("--allow-failing <test>", "a test that may keep failing"),
      ...AGENT_FLAGS,
      ...LIMIT_FLAGS,
    ],
    load: () => import("./commands/goal.ts"),
  },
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
    load: () => import("./commands/schedule.ts"),
  },
  {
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
    load: () => import("./commands/reflect.ts"),
  },
  {
    usage: "flag <text>",
    summary: "record a mistake that no log shows, for the next night",
    example: 'pawl flag "refactored when I asked for a fix"',
    flags: [GLOBAL, JSON_FLAG],
    load: () => import("./commands/flag.ts"),
  },
  {
    usage: "lessons [action] [id]",
    summary: "show the rules and whether they work; or forget ID, approve ID, undo",
    example: "pawl lessons",
    flags: [GLOBAL, JSON_FLAG],
    load: () => import("./commands/lessons.ts"),
  },
  {
    usage: "runs",
    summary: "list this project's runs",
    example: "pawl runs",
    flags: [JSON_FLAG],
    load: () => import("./commands/runs.ts"),
  },
  {
    usage: "show [run]",
    summary: "tell what happened in a run",
    example: "pawl show",
    flags: [JSON_FLAG],
    load: () => import("./commands/show.ts"),
  },
  {
    usage: "resume [run]",
    summary: "go on with a run",
    example: "pawl resume --max-rounds 20",
    flags: [
      repeatable("--unprotect <glob>", "protected files that the builder may change from now on"),
      ...LIMIT_FLAGS,
    ],
    load: () => import("./commands/resume.ts"),
  },
  {
    usage: "stop [run]",
    summary: "stop a run, which can then be resumed",
    example: "pawl stop",
    flags: [JSON_FLAG],
    load: () => import("./commands/stop.ts"),
  },
  {
    usage: "steer <note> [run]",
    summary: "leave a note for a run's next round",
    example: 'pawl steer "use the date library that is already there"',
    flags: [JSON_FLAG],
    load: () => import("./commands/steer.ts"),
  },
  {
    usage: "apply [run]",
    summary: "bring a run's changes into your files",
    example: "pawl apply",
    flags: [JSON_FLAG],
    load: () => import("./commands/apply.ts"),
  },
  {
    usage: "clean [run]",
    summary: "remove a run's worktree, and its branch once applied",
    example: "pawl clean --all",
    flags: [
      flag("--all", "every run that is not running"),
      flag("--force", "also delete work that was never applied"),
      JSON_FLAG,
    ],
    load: () => import("./commands/clean.ts"),
  },
  {
    usage: "init",
    summary: "write a pawl.yaml for this project",
    example: "pawl init",
    flags: [flag("--force", "replace an existing one")],
    load: () => import("./commands/init.ts"),
  },
  {
    usage: "doctor",
    summary: "check git, the agents, the config and the checks",
    example: "pawl doctor --call",
    flags: [
      flag("--call", "make one tiny call to each agent in use, to prove its login"),
      flag("--agent <name>", "the agent to examine"),
      JSON_FLAG,
    ],
    load: () => import("./commands/doctor.ts"),
  },
  {
    usage: "demo [loop]",
    summary: "watch a loop with a scripted agent; needs no key",
    example: "pawl demo",
    flags: [RESULT_AS_JSON],
    load: () => import("./commands/demo.ts"),
  },
];
