import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { pawlProgram } from "../../bench/support.mjs";

const DEMO = fileURLToPath(new URL("../../demo/goal/", import.meta.url));

/** Plays `pawl demo`'s run in a scratch project that stays, and gives its id. */
export function playDemo({ project, write, run, pawl }) {
  cpSync(join(DEMO, "project"), project, { recursive: true });
  const agents = { scripted: { type: "command", command: ["node", join(DEMO, "agent.mjs")] } };
  write({ "pawl.yaml": JSON.stringify({ agent: "scripted", agents }) });
  run("git", ["init"]);
  return JSON.parse(pawl(["goal", "make the parser accept ISO dates", "--check", "node --test", "--json"]).stdout).run;
}

/** Runs `use` with the address of a dashboard that has just started. */
export async function withDashboard({ home, project }, use) {
  const env = { HOME: home, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` };
  const ui = spawn(process.execPath, [pawlProgram, "ui"], { cwd: project, env, stdio: ["ignore", "pipe", "ignore"] });
  try {
    const [address] = await once(ui.stdout, "data");
    return await use(String(address).trim());
  } finally {
    ui.kill();
  }
}
