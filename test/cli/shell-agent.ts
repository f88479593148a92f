import { inProcess } from "../support/in-process.ts";
import { createSandbox, pawlProgram } from "../support/sandbox.ts";

/** A committed project whose agent, in every role, is a line of shell. `pawl` is on the PATH. */
export function withShellAgent(line, { files = {}, config = {} } = {}) {
  const sandbox = inProcess(createSandbox());
  const agents = { mine: { type: "command", command: ["sh", "-c", line] } };
  sandbox.write({ pawl: `#!/bin/sh\nexec node '${pawlProgram}' "$@"\n` }, sandbox.bin);
  sandbox.commit({ "pawl.yaml": JSON.stringify({ agents, checks: ["test -f done"], ...config }), ...files });
  return sandbox;
}

export const GOAL = ["goal", "Finish the list", "--no-judge"];
