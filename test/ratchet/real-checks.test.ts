import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { calc, fix } from "../support/calculator.ts";
import { CHECK, quickCalculator, SHELL_TESTS } from "../support/quick-calculator.ts";
import { object } from "../support/scripted.ts";

const GREEN = { "src/calc.js": calc.fixed };
/** Sets `n` to how often it has run, in any worktree. */
const COUNT = 'n=$(($(cat "$HOME/runs" 2>/dev/null) + 1)); echo $n > "$HOME/runs"';

describe("a compiler's problems", () => {
  const LINT = `n=$(cat errors); status=$((n > 0)); while [ $n -gt 0 ]; do echo "src/a.ts($n,1): error TS2322: Wrong type."; n=$((n - 1)); done; exit $status`;
  const counting = (...counts) =>
    quickCalculator(
      { builder: counts.map((count) => ({ write: { errors: `${count}` } })) },
      { check: LINT, files: { errors: "8" } },
    );

  test("are counted, and the version with more is never the result", async () => {
    const project = counting(4, 19);
    const result = await project.goal("--max-rounds", "2");

    expect([project.fileAt(result, "errors"), result.checks.problems]).toEqual(["4", 4]);
    expect(result.progress).toContain("lists 19 problems where it listed 4");
  });

  test("may rise when one is mended: builders go on from there while they fall", async () => {
    const seen: string[] = [];
    const builder = [19, 12, 0].map((count) => (call) => {
      seen.push(call.read("errors"));
      call.write("errors", `${count}`);
    });
    const project = quickCalculator({ builder }, { check: LINT, files: { errors: "1" } });
    const result = await project.goal();

    expect([result.status, seen]).toEqual(["done", ["1", "19", "12"]]);
    expect(project.git("rev-parse", `${result.commit}~`)).toBe(result.base);
  });
});

test("a name that changes from run to run rolls nothing back, and its test is still held", async () => {
  const files = {
    "test/timed.sh": 'a=1 b=2; equal "saves to /tmp/x$$ in time" "$add" 3\n',
    "test/calc.sh": SHELL_TESTS.split("\n")[1],
  };
  const project = quickCalculator({ builder: [{ write: { "src/calc.js": calc.brokenAdd } }, fix] }, { files });
  const result = await project.goal();

  expect(result).toMatchObject({ status: "done", rounds: 2, calls: 3 });
  expect(result.progress).toContain('"saves to … in time" passed and now fails');
});

describe("flakiness", () => {
  const EVERY_OTHER = `${COUNT}; luck=$((n % 2))\n`;
  const files = { ...GREEN, "test/luck.sh": '. ./src/luck.sh; equal "is lucky" luck 1\n' };

  test("that a builder brings in is breakage", async () => {
    const project = quickCalculator(
      { builder: { write: { "src/luck.sh": `${COUNT}; luck=$((1 - n % 2))\n` } } },
      { files: { ...files, "src/luck.sh": "luck=1\n" } },
    );
    const result = await project.goal("--max-rounds", "1");

    expect(result).toMatchObject({ status: "exhausted", commit: result.base, flaky: [] });
    expect(result.progress).toContain("some of the time, and never did at the checkpoint");
  });

  test("that is to be mended is not, until the test has passed many times", async () => {
    const builder = [{}, { write: { "README.md": "mended" } }, { write: { "src/luck.sh": "luck=1\n" } }];
    const project = quickCalculator({ builder }, { files: { ...files, "src/luck.sh": EVERY_OTHER } });
    const result = await project.pawlJson(["goal", "fix the flaky test", "--check", CHECK]);

    expect(project.agent.roles()).toEqual(["builder", "builder", "builder", "judge"]);
    expect(project.agent.prompts()[1]).toContain("has to pass 20 times in a row: is lucky");
    expect(result.progress).toContain("The checks held 20 times in a row.");
  });
});

describe("old failures", () => {
  const files = { "test/old.sh": "equal legacy 1 2\n" };

  test("are marked, and a met objective ends blocked with the flag that finishes it with no more building", async () => {
    const project = quickCalculator({ builder: [fix, {}] }, { files });
    const blocked = await project.goal();
    expect(blocked.next[0]).toBe(`pawl resume --allow-old-failures ${blocked.run}`);
    expect(project.agent.prompts()[1]).toContain("These failed before the work began: legacy.");
    expect(project.agent.prompts("judge")[0]).toMatch(/Except for these.*legacy/s);

    const result = await project.pawlJson(blocked.next[0].split(" ").slice(1));
    expect(result).toMatchObject({ status: "done", checks: { holds: true } });
    expect(project.agent.prompts()).toHaveLength(2);
  });

  test("reach the judge at once where the builder says that they are not its job", async () => {
    const project = quickCalculator({ builder: { ...fix, reply: "The legacy failure is pre-existing." } }, { files });
    expect(await project.goal()).toMatchObject({ status: "blocked", calls: 2 });
  });

  test("are no way out where the judge finds the objective unmet", async () => {
    const project = quickCalculator({ builder: [fix, {}], judge: object("legacy must pass too") }, { files });
    expect(await project.goal()).toMatchObject({ status: "stalled" });
  });
});

test.each([
  ["pass there too", '"$add" 2', true],
  ["fail there", '"$subtract" 0', false],
])("new tests are run on the old code, and %s", async (_, assertion, isTold) => {
  const project = quickCalculator({
    builder: { write: { ...fix.write, "test/new.sh": `a=1 b=1; equal fresh ${assertion}\n` } },
  });
  const result = await project.goal();

  expect(result.progress.includes("None of this round's new tests fails on the old code.")).toBe(isTold);
  expect(project.agent.prompts("judge")[0].includes("None of the change's new tests fails")).toBe(isTold);
});

test("`format:` runs before the checks, and what it changes is part of the work", async () => {
  const config = { format: ["sed -i 's/ *$//' src/calc.js", "echo '# tidy' >> pawl.yaml; exit 3"] };
  const project = quickCalculator(
    { builder: { write: { "src/calc.js": calc.fixed.replace(";\n", "; \n") } } },
    { config },
  );
  const result = await project.goal("--check", `! grep -q ' $' src/calc.js && ${CHECK}`);

  expect(result).toMatchObject({ status: "done", rounds: 1 });
  expect([project.changedIn(result), project.fileAt(result, "src/calc.js")]).toEqual([["src/calc.js"], calc.fixed]);
  expect(result.progress).not.toContain("Tampering");
  expect(result.progress).toMatch(/A formatter failed: echo .*\(exit code 3\)/);
});

test("the output of every formatter is kept", async () => {
  const project = quickCalculator({ builder: fix }, { config: { format: ["echo first; exit 3", "echo second"] } });
  const { run } = await project.goal();

  const folder = join(project.project, ".pawl/runs", run, "transcripts/round-1-format");
  expect(readdirSync(folder).map((log) => readFileSync(join(folder, log), "utf8"))).toEqual(["first\n", "second\n"]);
});

test("the judge is given the name of every changed file, and the odd one first", async () => {
  const alike = Object.fromEntries(Array.from({ length: 250 }, (_, index) => [`docs/page-${index}.md`, "text\n"]));
  const project = quickCalculator({ builder: { write: { ...alike, ...fix.write } } });
  await project.goal();

  const [prompt] = project.agent.prompts("judge");
  expect(Object.keys(alike).filter((path) => !prompt.includes(path))).toEqual([]);
  expect(/diff --git a\/(\S+)/.exec(prompt)[1]).toBe("src/calc.js");
});
