import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { stringify } from "yaml";
import { PATIENTLY } from "../../../support/deadline.ts";
import { isRunning, pawlProgram } from "../../../support/sandbox.ts";
import { scriptAgent } from "../../../support/scripted.ts";
import { createMachine, cronCommand } from "./stand-ins.ts";

test("the installed line reaches the agent, with its key, from an empty environment", async () => {
  const machine = createMachine(["crontab"], { folderName: `l'été "100%" $HOME & co` });
  const seen = join(machine.root, "seen");
  machine.write(
    { mine: `#!/bin/sh\ncat > /dev/null\necho "$TOKEN" > ${seen}\necho '{"corrections": []}'\n` },
    machine.bin,
  );
  machine.commit({
    "pawl.yaml": `agent: mine\nagents: { mine: { type: command, command: [mine], env: { TOKEN: "\${KEY}" } } }`,
  });
  machine.write({ ".local/state/pawl/schedule/secrets.env": "KEY=dummy\n" }, machine.home);
  await machine.command(["flag", "refactored when I asked for a fix"]);
  const { log } = await machine.built.pawlJson(["schedule"]);

  // A scheduler gives a PATH of its own, on which there is neither node nor an agent.
  const bare = join(machine.root, "bare");
  machine.run("mkdir", [bare]);
  machine.run("cp", [join(machine.bin, "mkdir"), bare]);
  await execa("/bin/sh", ["-c", cronCommand(machine.crontab())], { cwd: "/", env: { PATH: bare }, extendEnv: false });

  expect(readFileSync(seen, "utf8")).toBe("dummy\n");
  expect(readFileSync(log, "utf8")).toContain("refactored");
  expect(await machine.schedule(["--status"])).toMatchObject({ lastNight: { at: expect.any(String) } });
});

test("--foreground outlives a failed night, and SIGTERM ends it with the night under way", async () => {
  const machine = createMachine([]);
  const agent = scriptAgent(machine, { reflector: { hang: true } });
  const config = stringify({ agent: "mine", agents: { mine: { ...agent.entry, env: { TOKEN: `\${KEY}` } } } });
  machine.write({ "pawl.yaml": config });
  machine.write({ ".local/state/pawl/schedule/secrets.env": "KEY=dummy\n" }, machine.home);
  await machine.command(["flag", "refactored when I asked for a fix"]);

  const clock = new URL("./hurried-clock.mjs", import.meta.url).href;
  const options = { cwd: machine.project, env: machine.env, extendEnv: false, reject: false };
  const pawl = execa("node", ["--import", clock, pawlProgram, "schedule", "--foreground"], options);
  onTestFinished(async () => {
    pawl.kill();
    await pawl;
  });
  let printed = "";
  pawl.stdout.on("data", (chunk) => {
    printed += chunk;
  });
  const announcement = (day) => vi.waitUntil(() => printed.includes(`Jan ${day} 2030 02:00`), PATIENTLY);

  await announcement("02");
  machine.write({ "pawl.yaml": "not: [valid" });
  pawl.kill("SIGUSR2");
  await announcement("03");
  expect(printed).toContain("The night is over: exit code 2.");

  machine.write({ "pawl.yaml": config });
  pawl.kill("SIGUSR2");
  const call = await agent.hanging();
  pawl.kill("SIGTERM");

  expect((await pawl).exitCode).toBe(0);
  expect(isRunning(call.pid)).toBe(false);
});
