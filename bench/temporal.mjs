import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { freePort, inScratch, pawlProgram } from "./support.mjs";

const [TRIALS, SECONDS] = [40, 2];
const ROW = { what: `${TRIALS} trials of ${SECONDS} s, four one-slot workers`, target: "≥ 3.2× as fast as one" };

export async function measure() {
  const temporal = which.sync("temporal", { nothrow: true });
  if (!temporal) return [{ ...ROW, measured: "not measured: there is no `temporal` on the PATH" }];
  const port = await freePort();

  return inScratch(async ({ root, env, write, run, pawl }) => {
    const children = [];
    const start = async (program, args, folder) => {
      mkdirSync(folder, { recursive: true });
      const child = spawn(program, args, {
        cwd: folder,
        env: { ...env, HOME: folder },
        stdio: ["ignore", "pipe", "ignore"],
      });
      children.push({ child, exit: once(child, "exit") });
      await once(child.stdout, "data");
    };
    const config = JSON.stringify({
      agent: "sh",
      agents: { sh: { type: "command", command: ["sh", "-c", `sleep ${SECONDS}; echo Done.`] } },
      executor: {
        type: "temporal",
        address: `127.0.0.1:${port}`,
        remote: join(root, "remote.git"),
        shareUncommitted: true,
      },
    });
    const hire = (number) => {
      write({ "pawl.yaml": config }, join(root, `worker-${number}`));
      return start(process.execPath, [pawlProgram, "worker"], join(root, `worker-${number}`));
    };
    const time = () => {
      const { stdout, ms } = pawl([
        "skill",
        "notes",
        "--measure",
        "--max-trials",
        `${TRIALS}`,
        "--concurrency",
        "8",
        "--json",
      ]);
      if (JSON.parse(stdout).trials !== TRIALS) throw new Error(`Not ${TRIALS} trials: ${stdout}`);
      return ms / 1000;
    };

    run("git", ["init", "--quiet", "--bare", join(root, "remote.git")]);
    write({
      "pawl.yaml": config,
      "notes/SKILL.md": "---\nname: notes\ndescription: Writes notes.\n---\nBe brief.\n",
      "notes/evals/evals.json": JSON.stringify(
        Array.from({ length: 10 }, (_, id) => ({ id, prompt: "Write.", check: "true" })),
      ),
    });
    try {
      await start(
        temporal,
        ["server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", `${port}`],
        join(root, "server"),
      );
      await hire(1);
      const one = time();
      await Promise.all([2, 3, 4].map(hire));
      const four = time();
      return [{ ...ROW, measured: `${(one / four).toFixed(2)}× (${four.toFixed(1)} s against ${one.toFixed(1)} s)` }];
    } finally {
      for (const { child, exit } of children.toReversed()) {
        child.kill();
        await exit;
      }
    }
  });
}
