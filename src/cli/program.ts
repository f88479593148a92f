import { Command, CommanderError } from "commander";
import { PawlError } from "../system/errors.ts";
import { COMMANDS, RUN } from "./commands.ts";
import { withDashedText } from "./dashed-text.ts";
import { detach, isInBackground } from "./detach.ts";
import { reportFailure } from "./failure.ts";
import { optionOf } from "./flags.ts";
import { usageOf } from "./usage.ts";

const FIRST_STEPS = `
Example:
  pawl demo
  pawl goal "make the parser accept ISO dates" --check "npm test"
  pawl apply

\`pawl COMMAND --help\` shows a command's flags, with an example.`;

export async function main(version: string): Promise<void> {
  // A reader that has gone, such as `head`, must not end a run.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  const wantsJson = process.argv.includes("--json");
  try {
    const [first, ...rest] = process.argv.slice(2);
    const spec = COMMANDS.find(({ name }) => name === first);
    const args = spec ? [spec.name, ...withDashedText(rest, spec.flags)] : process.argv.slice(2);
    await createProgram(version).parseAsync(args, { from: "user" });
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
    .addHelpText("after", FIRST_STEPS)
    .exitOverride()
    .configureOutput({ outputError() {} });

  for (const spec of COMMANDS) {
    const { name, args = [], summary, example, flags } = spec;
    const aboutRun = args.includes(RUN) ? "\n[run] is a run's id, or its end. The default is the newest run.\n" : "";
    const command = program
      .command([name, ...args.map(usageOf)].join(" "))
      .description(summary)
      .addHelpText("after", `${aboutRun}\nExample:\n  ${example}`);
    for (const [flag, flagSpec] of Object.entries(flags)) command.addOption(optionOf(flag, flagSpec));
    command.action(async (...parsed: unknown[]) => {
      const given = command.opts<{ detach?: boolean; dryRun?: boolean; json?: boolean }>();
      // A dry run leaves nothing to follow.
      if (given.detach && !given.dryRun && !isInBackground) process.exitCode = await detach(given);
      // Commander has checked the arguments against the usage and the flags.
      else if ("load" in spec) process.exitCode = await (await spec.load()).run(...(parsed as never[]));
      else process.exitCode = await (await import("./prepared.ts")).runPrepared(spec, command.args, given);
    });
  }
  return program;
}

function usageError({ code, message }: CommanderError): PawlError {
  const hint =
    code === "commander.excessArguments"
      ? "Put text of several words in quotes."
      : "`pawl --help` lists the commands, `pawl COMMAND --help` their flags.";
  return new PawlError("usage", message.replace(/^error: /, ""), hint);
}
