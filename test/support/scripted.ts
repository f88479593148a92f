import { existsSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { stringify } from "yaml";
import { scriptedAgent } from "../../dist/testing.js";
import { PATIENTLY } from "./deadline.ts";

export const approve = { reply: { done: true, missing: [] } };
export const object = (...missing) => ({ reply: { done: false, missing } });

/**
 * Writes a pawl.yaml whose agent plays `script`: for each role a turn, or a list of turns whose last one repeats.
 * The judge approves unless the script says otherwise.
 */
export function scriptAgent(sandbox, script, config = {}, name = "scripted") {
  const folder = join(sandbox.root, `agent-${name}`);
  const { agent: entry, calls } = scriptedAgent({ judge: approve, ...script }, folder);
  sandbox.write({ "pawl.yaml": stringify({ agent: name, ...config, agents: { [name]: entry, ...config.agents } }) });

  return {
    entry,
    calls,
    roles: () => calls().map((call) => call.role),
    prompts: (role = "builder") => calls(role).map((call) => call.prompt),
    /** Resolves to the newest call once it hangs. */
    hanging: () =>
      vi.waitUntil(() => {
        const call = calls().at(-1);
        return call && existsSync(join(folder, `hanging-${call.pid}`)) && call;
      }, PATIENTLY),
  };
}
