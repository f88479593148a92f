import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { stringify } from "yaml";
import { repositoryRoot } from "./sandbox.ts";

export const approve = { reply: { done: true, missing: [] } };
export const object = (...missing) => ({ reply: { done: false, missing } });

/**
 * Writes a pawl.yaml whose agent plays `script`: for each role a turn, or a list of turns whose last one repeats.
 * A turn may `write` files, `remove` paths, run a `shell` line, `reply`, `hang` and `exit` with a code.
 * The judge approves unless the script says otherwise.
 */
export function scriptAgent(sandbox, script, config = {}, name = "scripted") {
  const folder = join(sandbox.root, `agent-${name}`);
  sandbox.write({ "script.json": JSON.stringify({ judge: approve, ...script }), "calls.jsonl": "" }, folder);
  const entry = { type: "command", command: ["node", join(repositoryRoot, "test/support/scripted-agent.mjs"), folder] };
  sandbox.write({ "pawl.yaml": stringify({ agent: name, ...config, agents: { [name]: entry, ...config.agents } }) });

  const calls = (role?) =>
    readFileSync(join(folder, "calls.jsonl"), "utf8")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter((call) => role === undefined || call.role === role);

  return {
    entry,
    calls,
    roles: () => calls().map((call) => call.role),
    prompts: (role = "builder") => calls(role).map((call) => call.prompt),
    /** Resolves to the newest call once it hangs. */
    hanging: () =>
      vi.waitUntil(
        () => {
          const call = calls().at(-1);
          return call && existsSync(join(folder, `hanging-${call.pid}`)) && call;
        },
        { timeout: 60_000, interval: 50 },
      ),
  };
}
