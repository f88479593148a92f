import { inProcess } from "../../support/in-process.ts";
import { PASSING_CHECK, PRINTING_BENCHMARK } from "../../support/memory-executor.ts";
import { createSandbox } from "../../support/sandbox.ts";
import { scriptAgent } from "../../support/scripted.ts";

/** A builder's turn that gives the program this cost. */
export const costing = (cost: string | number, more = {}) => ({
  write: { "src/cost": `${cost}\n`, ...more },
  reply: `I did what I could.\nIDEA: Make it cost ${cost}`,
});

export const NO_IDEA = { reply: "BLOCKED: nothing is left to try" };

/** A project whose benchmark prints `src/cost`, which is 100. */
export function world(script, files = {}) {
  const sandbox = inProcess(createSandbox());
  const agent = scriptAgent(sandbox, script);
  agent.playInMemory();
  sandbox.commit({ "src/cost": "100\n", ".gitignore": "dist\n", ...files });
  const args = (...flags: string[]) => [
    ...["optimize", "make it cheap"],
    ...(flags.includes("--metric") || flags.includes("--time") ? [] : ["--metric", PRINTING_BENCHMARK]),
    ...(flags.includes("--check") ? [] : ["--check", PASSING_CHECK]),
    ...flags,
  ];
  return { ...sandbox, agent, args, optimize: (...flags: string[]) => sandbox.pawlJson(args(...flags)) };
}

export const verdictsOf = ({ experiments }) => experiments.map(({ verdict, value }) => [verdict, value]);
