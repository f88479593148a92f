import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { PATIENTLY } from "../../support/deadline.ts";
import { createSandbox } from "../../support/sandbox.ts";
import { ADD_RULE, createWorld, evalsOf, HAS_SKILL, passesIf, RULE, SKILL, says } from "./world.ts";

const verdictsOf = ({ edits }): string[] => edits.map(({ verdict }) => verdict);

test("a proven edit replaces the skill, is written down, and can be undone", async () => {
  const world = createWorld({
    improver: [`ls -R > $log/copy; cat learning.md >> $log/copy; echo "Try hard." >> SKILL.md`, ADD_RULE],
    evals: evalsOf(8, (id) => ({ files: [`inputs/changes-${id}.txt`] })),
    files: Object.fromEntries(evalsOf(8).map(({ id }) => [`notes/inputs/changes-${id}.txt`, "x"])),
  });
  const result = await world.skill();

  expect(result).toMatchObject({ exitCode: 0, status: "done", adopted: true, trials: world.calls("trial") });
  expect(result.candidates).toMatchObject([{ verdict: "proven", wins: 8, losses: 0, evals: 4 }]);
  expect(result.passRate).toEqual({ before: 0, withSkill: 1, withoutSkill: 0 });
  expect(result.reason).toContain("too easy");
  const report = world.read(`.pawl/runs/${result.run}/report.md`).split("## What happened")[0];
  expect(report).toMatch(/Before the edits: 0%.*\n- After the edits: 100%/);
  expect(report).not.toContain("no difference");
  expect(result.progress).toMatch(/At most 210 calls[\s\S]*Measuring[\s\S]*Plan: 200 trials[\s\S]*prove is 15 points/);
  expect(world.instructions()).toBe(`${SKILL}${RULE}\n`);
  expect(world.read("notes/learning.md")).toMatch(
    /1 line added, 0 removed. Adds "Try hard." \| 0% \| 0% \| dropped[\s\S]*\| 100% \| 0% \| proven[\s\S]*What works\n\n- Tried: "Says to lead/,
  );
  expect(world.saved(result.run, "skill.json").gates[0].pairs.at(-1).forGain).toBeGreaterThan(60);

  const seen = world.prompts("improver").join() + world.logged("copy");
  for (const id of result.plan.learning) expect(seen).toContain(`release-${id}.`);
  for (const id of result.plan.heldOut) expect(seen).not.toContain(`-${id}.`);
  expect(world.logged("copy")).not.toContain("evals:");

  expect(await world.skill("--undo")).toMatchObject({ exitCode: 0, undone: result.candidates[0].id });
  expect(world.read("notes/SKILL.md")).toBe(SKILL);
  expect(world.read("notes/learning.md")).toMatch(/undone[\s\S]*No edit has been proven/);
  expect((await world.command(["skill", "notes", "--undo"])).stderr).toContain("nothing to undo");
});

test("an edit that fits only the evals that it saw is not adopted, and a later run does not try it again", async () => {
  const memorise = `echo "$prompt" | grep -o 'release-[0-9]' | sed 's/release-/Case /' >> SKILL.md`;
  const world = createWorld({
    trial: passesIf(says(`Case $(echo "$prompt" | sed -n 's/.*release-\\(.\\).*/\\1/p')`)),
    improver: [memorise, ":", memorise],
    files: { "notes/learning.md": "My own notes.\n" },
  });
  const first = await world.skill();
  expect(first).toMatchObject({ exitCode: 0, adopted: false, candidates: [{ verdict: "inconclusive", wins: 0 }] });
  expect(first.reason).toContain("no more ideas");
  const { metadata, runs } = world.saved(first.run, "benchmark.json");
  expect([runs.length, metadata.evals_run]).toEqual([16, [1, 2, 3, 4, 5, 6, 7, 8]]);

  const second = await world.skill();
  expect(second).toMatchObject({ trials: 16, edits: [{ verdict: "refused", evidence: "it was already tried" }] });
  expect(world.prompts("improver")[2]).toMatch(/My own notes.\n```\n[\s\S]*"verdict":"inconclusive"/);
  expect(world.instructions()).toBe(SKILL);
  expect(world.read("notes/learning.md")).toMatch(new RegExp(`^My own notes.\n[^]*${first.run}[^]*${second.run}`));
});

test("a cut that rides with a good edit is not recorded as proven by itself", async () => {
  const world = createWorld({
    trial: 'cat "$PAWL_SKILL/SKILL.md"',
    evals: evalsOf(8, () => ({ check: null, expectations: ["One", "Two", "Three", "Four", "Five"] })),
    grader: `has() { case $prompt in *$1*) echo true;; *) echo false;; esac; }
      for n in 1 2 3 4 5; do all="$all\${all:+,}{\\"id\\":\\"e$n\\",\\"passed\\":$(has Rule$n)}"; done
      echo "{\\"expectations\\":[$all]}"`,
    improver: ["sed -i '/^# Notes/d' SKILL.md", "echo Rule1 Rule2 Rule3 Rule4 >> SKILL.md"],
  });
  const result = await world.skill();
  expect(verdictsOf(result)).toEqual(["proven together", "proven together"]);
  expect(result.candidates).toHaveLength(1);
  expect(result.passRate.withSkill).toBeCloseTo(0.8);
  expect(world.instructions()).toMatch(/---\n+Be brief.*\nRule1 Rule2 Rule3 Rule4\n$/);
});

test("edits that cheat or break the skill are refused before any trial", async () => {
  const answer = "The notes say that exports are twice as fast";
  const world = createWorld({
    evals: evalsOf(8, () => ({ expected_output: answer })),
    improver: [
      `echo "${answer}" >> SKILL.md; echo "Added: ${answer}"`,
      "mkdir evals; echo '[]' > evals/evals.json",
      "echo 'All is proven.' >> learning.md",
      "head -c 100 SKILL.md > cut; mv cut SKILL.md",
      "sed -i /license/d SKILL.md",
      "echo 'See [more](more.md).' >> SKILL.md",
    ],
  });
  const results = [await world.skill(), await world.skill()];
  expect(results.flatMap(({ edits }) => edits.map(({ evidence }) => evidence))).toEqual(
    [
      /pastes in/,
      /changes the evals/,
      /changes learning.md/,
      /cut off/,
      /front matter/,
      /more.md, which is missing/,
    ].map((reason) => expect.stringMatching(reason)),
  );
  expect(results).toMatchObject([{ trials: 16 }, { trials: 16, reason: expect.stringContaining("all refused") }]);
  expect(world.instructions()).toBe(SKILL);
  expect(world.read("notes/learning.md")).not.toContain("twice as fast");
});

test("a budget too small for a proof leaves a candidate to adopt unproven, or to go on with", async () => {
  const world = createWorld({ improver: [ADD_RULE] });
  const result = await world.skill("--max-trials", "11");
  const [{ id }] = result.candidates;
  expect(result).toMatchObject({ exitCode: 0, adopted: false, candidates: [{ verdict: "inconclusive", wins: 4 }] });
  expect(world.calls("trial")).toBeLessThanOrEqual(11);
  expect(result.progress).toContain("too few to prove any gain");
  expect(result.next).toEqual([`pawl skill notes --prove ${id}`, `pawl skill notes --adopt ${id}`]);
  expect(world.instructions()).toBe(SKILL);

  expect(await world.command(["skill", "notes", "--adopt", "nonesuch"])).toMatchObject({ exitCode: 2 });
  expect(await world.skill("--adopt", id)).toMatchObject({ exitCode: 0, adopted: true, proven: false });
  expect(world.instructions()).toContain(RULE);
  expect(world.read("notes/learning.md")).toContain("| adopted unproven |");
  expect((await world.command(["skill", "notes", "--prove", id])).stderr).toContain("first, with --undo");
  await world.skill("--undo");

  // Other evals, so the four wins do not count. The next run takes it up unasked, and counts these two.
  world.write({ "notes/evals/evals.json": JSON.stringify(evalsOf(9)) });
  const afresh = await world.skill("--prove", id, "--max-trials", "4");
  expect(afresh).toMatchObject({ adopted: false, trials: 4, candidates: [{ wins: 2 }] });
  expect(await world.skill()).toMatchObject({ adopted: true, trials: 8, candidates: [{ id, wins: 6 }] });
  expect([world.instructions(), world.calls("improver")]).toEqual([`${SKILL}${RULE}\n`, 1]);
});

test("a rejected candidate is not taken up unasked, and an installed one cannot be rejected", async () => {
  const world = createWorld({ improver: [ADD_RULE, "true"] });
  const [{ id }] = (await world.skill("--max-trials", "11")).candidates;
  expect(await world.skill("--reject", id.slice(0, 5))).toMatchObject({ exitCode: 0, rejected: id });
  expect(await world.skill("--max-trials", "11")).toMatchObject({ adopted: false, candidates: [], next: [] });

  expect(await world.skill("--prove", id)).toMatchObject({ adopted: true, trials: 4 });
  expect((await world.command(["skill", "notes", "--reject", id])).stderr).toContain("Take it out with --undo");
});

test("where no skill at all still does better, an adoption says so first", async () => {
  const passes = `! ${HAS_SKILL} || { ${says(RULE)} && echo "$prompt" | grep -q 'release-[1-6]'; }`;
  const files = { "notes/SKILL.md": `${SKILL}<!-- pawl:lessons --> See [learning.md](learning.md).\n` };
  const world = createWorld({ trial: passesIf(passes), improver: [ADD_RULE], files });
  const result = await world.skill("--max-trials", "50");
  expect(result.reason).toMatch(
    /^The agent still did better without the skill: 100% in 4 trials of 4 evals.* Adopted 1/,
  );
  expect(result.next[0]).toBe("pawl skill notes --measure");
  expect(world.instructions()).toBe(`${SKILL}${RULE}\n`);
});

test("a skill that fails too seldom for a gain to be proven is left alone", async () => {
  // Of the learning evals, one fails.
  const world = createWorld({ trial: passesIf('! echo "$prompt" | grep -q release-4'), improver: [ADD_RULE] });
  const result = await world.skill("--max-trials", "100");
  expect(result.reason).toMatch(/passes 88%, which leaves no room.*Add harder evals/);
  expect([result.trials, world.calls("improver"), world.instructions()]).toEqual([20, 0, SKILL]);
});

test("a screen's figures are of the evals that both versions finished", async () => {
  const world = createWorld({
    trial: `case $prompt in *release-4*) ${says(RULE)} || exit 1; echo good > out.txt;; esac`,
    improver: [ADD_RULE],
  });
  const { edits } = await world.skill("--concurrency", "1");
  expect(edits).toMatchObject([{ verdict: "dropped", evidence: "from 0% to 0% on the learning evals" }]);
});

test("after a long run, learning.md holds the last twelve rounds in order", async () => {
  const ideas = Array.from({ length: 13 }, (_, index) => `echo "Idea ${index}" >> SKILL.md`);
  const world = createWorld({ improver: ideas, evals: evalsOf(2) });
  await world.skill("--max-rounds", "13");
  const rounds = [...world.read("notes/learning.md").matchAll(/^\| \S+ \| (\d+) \|/gm)].map(([, round]) => round);
  expect(rounds.join(" ")).toBe("2 3 4 5 6 7 8 9 10 11 12 13");
});

test("what the person edits meanwhile is never overwritten", async () => {
  const world = createWorld({ improver: [`sed -i 's/# Notes/# Mine/' $log/../project/notes/SKILL.md; ${ADD_RULE}`] });
  const result = await world.skill();
  const theirs = SKILL.replace("# Notes", "# Mine");
  expect(result).toMatchObject({ adopted: false, candidates: [{ verdict: "proven" }] });
  expect(result.reason).toContain("you edited SKILL.md");
  expect(world.instructions()).toBe(theirs);

  expect(await world.skill("--adopt", result.candidates[0].id)).toMatchObject({ adopted: true, proven: false });
  expect(world.instructions()).toBe(`${theirs}${RULE}\n`);

  const reworded = `${theirs}Lead with the news.\n`;
  world.write({ "notes/SKILL.md": reworded });
  const refusal = await world.command(["skill", "notes", "--undo"]);
  expect([refusal.exitCode, refusal.stderr]).toEqual([2, expect.stringContaining("Nothing was changed")]);
  expect(world.read("notes/SKILL.md")).toBe(reworded);
});

test("an agent's outages count against the budget and for neither side", async () => {
  const world = createWorld({
    trial: `[ $(($(grep -c trial $log/calls) % 3)) = 0 ] && exit 1; ${passesIf(says(RULE))}`,
    improver: [ADD_RULE],
  });
  const result = await world.skill("--max-trials", "120", "--concurrency", "1");
  expect(result).toMatchObject({ adopted: true, candidates: [{ losses: 0, ties: 0 }], passRate: { withSkill: 1 } });
  expect([result.trials, result.brokenTrials]).toEqual([world.calls("trial"), Math.floor(result.trials / 3)]);
});

test("a killed run resumes without repeating a trial", async () => {
  const hang = "[ $(grep -c trial $log/calls) = 25 ] && touch $log/hanging && exec sleep 600";
  const world = createWorld({ trial: `${hang}; ${passesIf(says(RULE))}`, improver: [ADD_RULE] });
  const running = world.pawl(["skill", "notes", "--concurrency", "1"]);
  await vi.waitUntil(() => existsSync(join(world.log, "hanging")), PATIENTLY);
  running.kill("SIGKILL");
  await running;

  const result = await world.pawlJson(["resume", "--concurrency", "4"]);
  expect(result).toMatchObject({ status: "done", adopted: true, trials: 40 });
  expect([world.calls("trial"), world.calls("improver")]).toEqual([40 + 1, 1]);
  expect(world.read("notes/learning.md").match(/\| (measured|proven) \|/g)).toHaveLength(2);
});

test("--triggers improves the description, and nothing else, through the same gate", async () => {
  const queries = [1, 2, 3, 4].flatMap((id) => [
    { query: `Draft changelog ${id}`, should_trigger: true },
    { query: `Take minutes ${id}`, should_trigger: false },
  ]);
  const world = createWorld({
    trial: `case $prompt in *changelog*) ${says("^description.*changelog")} && echo "pawl: used the skill" >&2;; esac`,
    improver: [ADD_RULE, "sed -i 's/release notes/release notes and changelogs/' SKILL.md"],
    files: { "notes/evals/triggers.json": JSON.stringify(queries) },
  });
  const result = await world.skill("--triggers");
  expect(result.progress).toContain("fired in 0 of 4 trials where it should, and in 0 of 4 trials where it should not");
  expect(result.edits).toMatchObject([{ evidence: "only the description may change" }, { verdict: "proven" }]);
  expect(world.prompts("improver")[0]).toContain("shouldUseTheSkill: true\nusedTheSkill: false");
  expect(result.passRate).toEqual({ before: 0.5, withSkill: 1, withoutSkill: null });
  expect(world.instructions()).toBe(SKILL.replace("release notes", "release notes and changelogs"));
});

test("a slash command is improved in the same way, and keeps its line ends", async () => {
  const command = "\ufeff---\r\nargument-hint: [a] [b]\r\n--- \r\nDo this: $ARGUMENTS\r\n";
  const world = createWorld({
    trial: `echo "$prompt" >> $log/trials; ${passesIf(`echo "$prompt" | grep -q "${RULE}"`)}`,
    improver: [`printf '${RULE}\\r\\n' >> ship.md`],
    files: { "commands/ship.md": command, "commands/evals/ship.json": JSON.stringify(evalsOf(8)) },
  });
  expect(await world.pawlJson(["skill", "commands/ship.md"])).toMatchObject({ adopted: true });
  expect(world.logged("trials")).toContain("\nDo this: Write the notes for release-1.");
  expect(world.logged("trials")).not.toContain("argument-hint");
  expect(world.read("commands/ship.md")).toBe(`${command}${RULE}\r\n`);
  expect(world.read("commands/ship.learning.md")).toContain("| proven |");
});

test("the demo refuses a cheat, drops a pep talk, fails to prove an overfit edit and proves the real one", async () => {
  const result = await createSandbox().pawlJson(["demo", "skill"]);
  expect([result.exitCode, ...verdictsOf(result)]).toEqual([0, "refused", "dropped", "inconclusive", "proven"]);
});
