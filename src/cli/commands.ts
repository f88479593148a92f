import { flag, JSON_FLAG, LIMIT_FLAGS, RESULT_AS_JSON, repeatable } from "./flags.ts";
import { LOOPS } from "./loops.ts";
import { MEMORY_COMMANDS } from "./specs/reflect.ts";
import type { CommandSpec } from "./specs/spec.ts";
import { ui } from "./specs/ui.ts";

export const COMMANDS: CommandSpec[] = [
  ...LOOPS.values(),
  ...MEMORY_COMMANDS,
  ...ui,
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
    flags: [flag("--html [file]", "write one page to share, with secrets redacted"), JSON_FLAG],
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
