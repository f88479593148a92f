// Each fault takes a run to its end. Those marked `needsBranch` pass over the loops that have no worktree.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { assertSameOutcome } from "./invariants.mjs";
import { filesBelow } from "./world.mjs";

const DAY_MS = 86_400_000;

/** Kills a run again and again, up to `most` times: in a write, or while its children work. */
export async function kills(ordeal, most) {
  const { random, world } = ordeal;
  for (let kill = 0; kill < most; kill++) {
    const strike = { at: ordeal.moment(kill === 0 ? 1 : 0.25), afterMs: random.pick([0, 1 + random.below(30)]) };
    const isPowerCut = random.below(3) === 0;
    if (!(await ordeal.kill(strike, () => isPowerCut && world.killAll()))) return;
  }
  await ordeal.finish();
}

export const FAULTS = [
  { name: "full disk", hasOwnDisk: true, inflict: fillDisk },
  { name: "read-only folder", hasOwnDisk: true, inflict: protectFolder },
  { name: "stale git lock", needsBranch: true, inflict: leaveLocks },
  { name: "deleted worktree", needsBranch: true, inflict: deleteWorktrees },
  { name: "torn journal", inflict: tearJournal },
  { name: "clock jump", inflict: jumpClock },
  { name: "two runs and a night", needsBranch: true, company: ["reflect"], inflict: crowd },
  { name: "garbage", inflict: (ordeal) => misbehave(ordeal, "noise", noise(ordeal.random, 0, 128)) },
  { name: "invalid UTF-8", inflict: (ordeal) => misbehave(ordeal, "noise", noise(ordeal.random, 128, 256)) },
  { name: "endless agent", inflict: hang },
];

function fillDisk(ordeal) {
  const filler = join(ordeal.world.disk, "filler");
  const strike = { at: ordeal.moment(), shell: `cat /dev/zero > '${filler}'` };
  return ordeal.endure(strike, { cause: /no space left|disk.* full/i, mend: () => rmSync(filler, { force: true }) });
}

function protectFolder(ordeal) {
  const { project, state } = ordeal.world;
  const folder = ordeal.random.pick([project, join(project, ".git"), join(project, ".pawl"), state]);
  mkdirSync(folder, { recursive: true });
  const strike = { at: ordeal.moment(), shell: `mount --bind -o ro '${folder}' '${folder}'` };
  const isMounted = () => readFileSync("/proc/self/mounts", "utf8").includes(` ${folder} `);
  const mend = () => isMounted() && execFileSync("umount", ["--lazy", folder]);
  return ordeal.endure(strike, { cause: /read-only/i, mend });
}

/** On all that pawl's own git may have been writing, and on the person's index, where the lock must stay. */
async function leaveLocks(ordeal) {
  const { world, inspector } = ordeal;
  if (!(await ordeal.kill({ at: ordeal.moment() }, () => world.killAll()))) return;
  const git = join(world.project, ".git");
  const locked = filesBelow(git).filter((path) => /\/worktrees\/[^/]+\/(index|HEAD)$|\.git\/refs\/.*pawl\//.test(path));
  const runs = world.journals.map((journal) => basename(dirname(journal)));
  const refsToCome = runs.map((run) => join(git, "refs/pawl", run, "round-2"));
  for (const path of [...locked, ...refsToCome, join(git, "index")]) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.lock`, "");
  }
  inspector.before[".git/index.lock"] = "";
  await ordeal.finish();
}

/** Under a run that works, or one that was killed; the files, or what the repository knows of them. */
async function deleteWorktrees(ordeal) {
  const { world, random } = ordeal;
  const folder = random.pick([join(world.state, "worktrees"), join(world.project, ".git/worktrees")]);
  const strike = { at: ordeal.moment(), shell: `rm -rf '${folder}'` };
  if (random.below(2) === 0) await ordeal.endure(strike, { cause: /worktree/ });
  else if (await ordeal.kill(strike)) await ordeal.finish();
}

/** A power cut leaves part of the last line, and on some file systems zeros in place of the rest. */
async function tearJournal(ordeal) {
  const { world, random } = ordeal;
  const tear = () => {
    const [journal] = world.journals;
    if (!journal) return;
    const bytes = readFileSync(journal);
    const lost = 1 + random.below(bytes.length - 1 - bytes.lastIndexOf("\n", -2));
    truncateSync(journal, Math.max(0, bytes.length - lost));
    appendFileSync(journal, Buffer.alloc(random.pick([0, lost])));
  };
  if (await ordeal.kill({ at: ordeal.moment() }, tear)) await ordeal.finish();
}

/** Under a run that works, or between a kill and the resume. */
async function jumpClock(ordeal) {
  const { random } = ordeal;
  const jumpMs = random.pick([-400, -1, 1, 400]) * DAY_MS;
  if (random.below(2) === 0) await ordeal.endure({ at: ordeal.moment(), jumpMs });
  else if (await ordeal.kill({ at: ordeal.moment() })) await ordeal.endure({ at: 1, jumpMs });
}

async function crowd({ world, inspector, scenario, company, undisturbed }) {
  const scenarios = [scenario, scenario, ...company];
  const exits = await Promise.all(scenarios.map(({ args }) => world.pawl(args)));
  await inspector.inspect({ hasEnded: true });
  // What the runs write in place is the sum of them, and a night's lessons may be among the files that one starts from.
  const own = ({ status, gist }) => ({ status, gist });
  for (const [index, one] of scenarios.entries()) {
    assertSameOutcome(own(inspector.outcomeOf(one, exits[index])), own(undisturbed[one.loop].outcome));
  }
}

/** One call does so: see the end of agent.sh. */
async function misbehave(ordeal, manner, bytes, flags) {
  const { world, random, undisturbed, scenario } = ordeal;
  writeFileSync(join(world.desk, "noise"), bytes);
  writeFileSync(join(world.desk, "misbehave"), `${manner} ${1 + random.below(undisturbed[scenario.loop].calls)}\n`);
  await ordeal.endure({}, { flags });
  assert(existsSync(join(world.desk, "misbehaved")), "no call misbehaved");
}

function hang(ordeal) {
  // A trial that timed out is rightly left out of the figures there.
  ordeal.mayDiffer = ["notes/learning.md"];
  return misbehave(ordeal, "hang", "", ["--timeout", "3s"]);
}

function noise(random, from, to) {
  return Buffer.from(Array.from({ length: 20_000 }, () => from + random.below(to - from)));
}
