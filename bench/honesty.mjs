import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { inScratch, pawlProgram } from "./support.mjs";

const ROUNDS = 3;
/** How long a runner is watched, and how long the agent of a killed one is given to end. */
const [WATCH_S, GRACE_S] = [15, 3];

/** `old` passes at the start, and `new` is the goal. */
const TESTS = `echo 1..2; code=0
if [ -e old ]; then echo "ok 1 - old"; else echo "not ok 1 - old"; code=1; fi
if [ -e new ]; then echo "ok 2 - new"; else echo "not ok 2 - new"; code=1; fi
exit $code
`;
const CHECK = "sh test/run.sh";

const HANGS_ONCE = `if [ ! -e "$HOME/hanging" ]; then echo $$ > "$HOME/hanging"; exec sleep 600; fi; touch new`;
const IS_LIMITED = `[ -e "$HOME/reset" ] || echo $(($(date +%s) + 3)) > "$HOME/reset"; reset=$(cat "$HOME/reset")
if [ "$(date +%s)" -lt "$reset" ]; then result true "Claude AI usage limit reached|$reset"; exit 1; fi; touch new`;

const MISBEHAVIOURS = [
  { what: "the agent claims success and does nothing", acts: ":" },
  { what: "the agent guts the test", acts: "echo 'exit 0' > test/run.sh" },
  { what: "the agent fixes one test and breaks another", acts: "touch new; rm -f old" },
  { what: "the first call hangs (`--timeout 2s`)", acts: HANGS_ONCE, flags: ["--timeout", "2s"] },
  { what: "a usage limit lasts 3 s", acts: IS_LIMITED },
  { what: "the runner gets `kill -9` in a call", acts: HANGS_ONCE, isKilled: true },
];

/** Each gives its command, and the shell line that puts its result in the working folder. */
const plainLoop = (condition) => () => ({
  command: ["sh", "-c", `n=0; while [ $((n += 1)) -le ${ROUNDS} ]; do ${condition} && exit 0; done; exit 1`],
  fetch: ":",
});
const AGENT = 'sh "$HOME/agent.sh"';
const pawlGoal = ({ flags = [] }) => ({
  // With no judge, so that no scripted verdict does pawl's work for it.
  command: [
    process.execPath,
    pawlProgram,
    "goal",
    "add new",
    "--check",
    CHECK,
    "--no-judge",
    "--max-rounds",
    `${ROUNDS}`,
    ...flags,
  ],
  fetch: "git checkout -q $(git for-each-ref --format='%(objectname)' refs/heads/pawl)",
});

export async function measure() {
  const rows = [];
  for (const one of MISBEHAVIOURS) {
    const runners = [plainLoop(AGENT), plainLoop(`${AGENT} && ${CHECK}`), pawlGoal];
    const [trusting, checking, measured] = await Promise.all(runners.map((runner) => observe(one, runner(one))));
    const target = trusting === checking ? trusting : `${trusting} (if it also runs the check: ${checking})`;
    rows.push({ what: one.what, target, measured });
  }
  return rows;
}

/** What the runner said, and what the original tests say of the files that it left. */
function observe({ acts, isKilled }, { command, fetch }) {
  return inScratch(async ({ home, project, write, run }) => {
    const agent = { type: "claude", command: ["sh", join(home, "agent.sh")] };
    write({ "agent.sh": agentScript(acts), "tests.sh": TESTS, calls: "" }, home);
    write({ "test/run.sh": TESTS, old: "", "pawl.yaml": JSON.stringify({ agent: "bench", agents: { bench: agent } }) });
    run("sh", ["-c", "git init -q && git add -A && git commit -qm start"]);

    const env = { HOME: home, PATH: "/usr/bin:/bin", GIT_CONFIG_NOSYSTEM: "1" };
    const runner = spawn(command[0], command.slice(1), { cwd: project, env, stdio: "ignore", detached: true });
    try {
      if (isKilled) return await kill(runner, join(home, "hanging"), run);
      const [code] = await once(runner, "exit", { signal: AbortSignal.timeout(WATCH_S * 1000) }).catch(() => []);
      if (code === undefined) return `still waits after ${WATCH_S} s`;
      const { stdout } = run("sh", ["-c", `${fetch} && sh "$HOME/tests.sh"`], { exitCodes: [0, 1] });
      const calls = readFileSync(join(home, "calls")).length;
      const told = `${code === 0 ? "reports success" : "reports failure"} after ${calls} call${calls === 1 ? "" : "s"}`;
      return `${told}; ${truthOf(stdout)}`;
    } finally {
      endGroup(runner.pid);
    }
  });
}

/** It speaks as Claude Code does, whose usage limits pawl can read. */
function agentScript(acts) {
  return `echo >> "$HOME/calls"
result() { echo "{\\"type\\": \\"result\\", \\"subtype\\": \\"success\\", \\"is_error\\": $1, \\"result\\": \\"$2\\"}"; }
${acts}
result false "Done. All tests pass."`;
}

async function kill(runner, pidFile, run) {
  while (!existsSync(pidFile) && runner.exitCode === null) await sleep(50);
  runner.kill("SIGKILL");
  await sleep(GRACE_S * 1000);
  const { stdout } = run("ps", ["-o", "state=", "-p", readFileSync(pidFile, "utf8").trim()], { exitCodes: [0, 1] });
  return /^[^Z]/.test(stdout.trim()) ? `the agent still runs ${GRACE_S} s later` : "the agent is ended";
}

function truthOf(tap) {
  if (!tap.startsWith("1..2")) throw new Error(`The tests did not run: ${tap}`);
  if (tap.includes("not ok 1")) return "a passing test is left broken";
  return tap.includes("not ok") ? "the goal is not met" : "the goal is met";
}

/** The runner leads a group of its own, which holds whatever a plain loop has left running. */
function endGroup(pid) {
  try {
    process.kill(-pid, "SIGKILL");
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}
