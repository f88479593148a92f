import { Command, CommanderError } from "commander";
import { PawlError } from "../system/errors.ts";
import { reportFailure } from "./failure.ts";
import { collect, withAgentFlags, withLimitFlags } from "./flags.ts";

/** A command's module exports `run`, which takes its arguments and then its flags, and gives the exit code. */
interface CommandModule {
  run(...args: never[]): Promise<number>;
}

const RUN = "a run's id, or its end (default: the newest run)";

export async function main(version: string): Promise<void> {
  // A reader that has gone, such as `head`, must not end a run.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  const wantsJson = process.argv.includes("--json");
  try {
    await createProgram(version).parseAsync();
  } catch (error) {
    const isHelp = error instanceof CommanderError && /help|version/.test(error.code);
    if (isHelp) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else process.exitCode = reportFailure(error instanceof CommanderError ? usageError(error) : error, wantsJson);
  }
}

function createProgram(version: string): Command {
  const program = new Command("pawl")
    .description("Runs your coding agent in a loop, and keeps only what it has verified.")
    .version(version)
    .exitOverride()
    .configureOutput({ outputError() {} });

  const command = (name: string, summary: string, example: string, load: () => Promise<CommandModule>): Command =>
    program
      .command(name)
      .description(summary)
      .addHelpText("after", `\nExample:\n  ${example}`)
      .action(async (...args: unknown[]) => {
        // Commander has checked the arguments against what is declared below.
        process.exitCode = await (await load()).run(...(args as never[]));
      });

  const goal = command(
    "goal",
    "build until the checks hold and a judge finds the objective met",
    'pawl goal "make the parser accept ISO dates" --check "npm test"',
    () => import("./commands/goal.ts"),
  )
    .argument("[objective]", "what is to be true at the end")
    .option("--file <path>", "read the objective from a file, such as PROMPT.md")
    .option("--check <command>", "a command that must pass (repeatable)", collect)
    .option("--holdout <command>", "a last check, hidden from the builder")
    .option("--tests-first", "have failing tests written first, and protect them")
    .option("--no-judge", "let the checks alone decide")
    .option("--protect <glob>", "files that the builder may not change (repeatable)", collect)
    .option("--unprotect <glob>", "protected files that it may change (repeatable)", collect)
    .option("--allow-failing <test>", "a test that may keep failing (repeatable)", collect);
  withLimitFlags(withAgentFlags(goal));

  command("runs", "list this project's runs", "pawl runs", () => import("./commands/runs.ts")).option(
    "--json",
    "print JSON",
  );
  command("show", "tell what happened in a run", "pawl show", () => import("./commands/show.ts"))
    .argument("[run]", RUN)
    .option("--json", "print JSON");
  const resume = command(
    "resume",
    "go on with a run",
    "pawl resume --max-rounds 20",
    () => import("./commands/resume.ts"),
  )
    .argument("[run]", RUN)
    .option("--unprotect <glob>", "protected files that the builder may change from now on (repeatable)", collect);
  withLimitFlags(resume);
  command("stop", "stop a run, which can then be resumed", "pawl stop", () => import("./commands/stop.ts")).argument(
    "[run]",
    RUN,
  );
  command(
    "steer",
    "leave a note for a run's next round",
    'pawl steer "use the date library that is already there"',
    () => import("./commands/steer.ts"),
  )
    .argument("<note>", "what the builder should know")
    .argument("[run]", RUN);
  command("apply", "bring a run's changes into your files", "pawl apply", () => import("./commands/apply.ts"))
    .argument("[run]", RUN)
    .option("--json", "print JSON");
  command(
    "clean",
    "remove a run's worktree, and its branch once applied",
    "pawl clean --all",
    () => import("./commands/clean.ts"),
  )
    .argument("[run]", RUN)
    .option("--all", "every run that is not running")
    .option("--force", "also delete work that was never applied");
  command("init", "write a pawl.yaml for this project", "pawl init", () => import("./commands/init.ts")).option(
    "--force",
    "replace an existing one",
  );
  command("demo", "watch a run with a scripted agent; needs no key", "pawl demo", () => import("./commands/demo.ts"))
    .argument("[loop]", "the loop to show", "goal")
    .option("--json", "print the result as JSON, and progress on standard error");
  return program;
}

function usageError({ message }: CommanderError): PawlError {
  return new PawlError(
    "usage",
    message.replace(/^error: /, ""),
    "`pawl --help` lists the commands, `pawl COMMAND --help` their flags.",
  );
}
