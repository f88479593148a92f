import {
  AGENT_FLAGS,
  duration,
  flag,
  GLOBAL_FLAG,
  JSON_FLAG,
  LIMIT_FLAGS,
  port,
  RESULT_AS_JSON,
  RULE_FLAGS,
  repeatable,
  SHARED_FLAG,
  wholeNumberFrom,
} from "./flags.ts";
import { LOOPS } from "./loops.ts";
import type { CommandSpec } from "./specs/spec.ts";

const SPECS: CommandSpec[] = [
  ...LOOPS.values(),
  {
    usage: "run <file> [args...]",
    summary: "run a loop of your own, from a TypeScript or JavaScript file",
    example: 'pawl run my-loop.ts "add a changelog" --check "npm test"',
    flags: [...RULE_FLAGS, ...AGENT_FLAGS, ...LIMIT_FLAGS],
    load: () => import("./commands/run.ts"),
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
      SHARED_FLAG,
      GLOBAL_FLAG,
      JSON_FLAG,
    ],
    load: () => import("./commands/schedule.ts"),
  },
  {
    usage: "flag <text...>",
    summary: "record a mistake that no log shows, for the next night",
    example: 'pawl flag "refactored when I asked for a fix"',
    flags: [GLOBAL_FLAG, JSON_FLAG],
    load: () => import("./commands/flag.ts"),
  },
  {
    usage: "lessons [action] [id]",
    summary: "show the rules and whether they work; or forget ID, approve ID, undo",
    example: "pawl lessons",
    flags: [GLOBAL_FLAG, JSON_FLAG],
    load: () => import("./commands/lessons.ts"),
  },
  {
    usage: "ui",
    summary: "serve a live dashboard of this project's runs and memory",
    example: "pawl ui --port 4800",
    flags: [flag("--port <n>", "the port on 127.0.0.1 (default: any that is free)").argParser(port)],
    load: () => import("./commands/ui.ts"),
  },
  {
    usage: "runs",
    summary: "list this project's runs",
    example: "pawl runs",
    flags: [flag("--ids", "print only their ids"), JSON_FLAG],
    load: () => import("./commands/runs.ts"),
  },
  {
    usage: "show [run]",
    summary: "tell what happened in a run",
    example: "pawl show",
    flags: [flag("--html [file]", "write one page to share, with secrets redacted"), JSON_FLAG],
    load: () => import("./commands/show.ts"),
  },
  {
    usage: "follow [run]",
    summary: "watch a run until it ends, and exit as it does",
    example: "pawl follow --for 90s",
    flags: [
      flag("--for <time>", "watch no longer than this, and exit 75 if the run goes on").argParser(duration),
      flag("--quiet", "print only how it stands at the end"),
      RESULT_AS_JSON,
    ],
    load: () => import("./commands/follow.ts"),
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
    usage: "diff [run]",
    summary: "show what a run has changed",
    example: "pawl diff --stat",
    flags: [
      flag("--stat", "only count the changed lines of each file").conflicts("nameOnly"),
      flag("--name-only", "only name the files"),
      JSON_FLAG,
    ],
    load: () => import("./commands/diff.ts"),
  },
  {
    usage: "apply [run]",
    summary: "bring a run's changes into your files, a commit, a branch or a pull request",
    example: "pawl apply --squash --pr",
    flags: [
      flag("--squash", "make one commit of them; on your branch, unless with --branch or --pr"),
      flag("--branch [name]", "commit them on a new branch from your HEAD, and leave your files alone"),
      flag("--pr", "push such a branch, and open a pull request with gh"),
      flag("-m, --message <text>", "the message of the one commit").implies({ squash: true }),
      JSON_FLAG,
    ],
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
    usage: "worker [loop-file...]",
    summary: "run calls and checks for other machines, through Temporal",
    example: "pawl worker --concurrency 2",
    flags: [flag("--concurrency <n>", "the most steps at once (default: 1)").argParser(wholeNumberFrom(1))],
    load: () => import("./commands/worker.ts"),
  },
  {
    usage: "init",
    summary: "write a pawl.yaml for this project, or give your agents commands such as /pawl-review",
    example: "pawl init --skills",
    flags: [
      flag("--skills", "install the agents' commands, in place of writing pawl.yaml"),
      flag("--agent <name>", "only this agent's commands")
        .choices(["claude", "codex", "gemini", "opencode"])
        .implies({ skills: true }),
      flag("--global", "install them in your home folder, for all projects").implies({ skills: true }),
      flag("--force", "replace what is there"),
    ],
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
  {
    usage: "schema",
    summary: "print the JSON Schema of pawl.yaml, for an editor",
    example: "pawl schema > pawl.schema.json",
    load: () => import("./commands/schema.ts"),
  },
  {
    usage: "completion <shell>",
    summary: "print a script that completes pawl's commands in bash, zsh or fish",
    example: 'eval "$(pawl completion bash)"',
    load: () => import("./commands/completion.ts"),
  },
];

const DETACH = flag("--detach", "run in the background, and print the run's id");

/** Whichever takes limits drives a run, and so can do that in the background. */
export const COMMANDS: CommandSpec[] = SPECS.map(({ flags = [], ...spec }) => ({
  ...spec,
  flags: LIMIT_FLAGS.every((limit) => flags.includes(limit)) ? [...flags, DETACH] : flags,
}));
