import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { narrate, narrateBriefly } from "../../src/engine/views/narration.ts";
import { calc } from "../support/calculator.ts";
import { CHECK, quickCalculator } from "../support/quick-calculator.ts";
import { startDashboard } from "./dashboard.ts";

test("every list of an attempt is told whole, and while the run goes on, with a sign of more", () => {
  const names = (kind) => Array.from({ length: 23 }, (_, index) => `${kind}-${index}`);
  const edits = (kind) => names(kind).map((path) => ({ path, offence: "was changed" }));
  const rulings = (action) => names(action).map((file) => ({ file, what: "lost a test", action, reason: "So." }));
  const attempt = {
    type: "attempt",
    standing: { checks: { holding: 0, total: 1 }, failures: names("fails") },
    rulings: [...rulings("allow"), ...rulings("refuse")],
    undone: edits("undone"),
    held: edits("held"),
    flaky: names("flaky"),
    broke: names("broke"),
    commit: "abc",
  };
  const entries = [
    { ...attempt, verdict: "kept" },
    { ...attempt, verdict: "rolled-back" },
    { type: "judged", missing: names("missing") },
  ];
  const [whole, brief] = [narrate, narrateBriefly].map((tell) =>
    entries.flatMap((entry) => tell(entry).map(({ text }) => text)).join("\n"),
  );
  for (const kind of ["allow", "refuse", "undone", "held", "flaky", "broke", "fails", "missing"]) {
    for (const name of names(kind)) expect(whole).toContain(name);
    expect(brief).toMatch(RegExp(`${kind}-19.*\nand 3 more, which \`pawl show\` lists`));
  }
});

test("the dashboard masks a diff, pages an output without loss, and shares both its ends within the limit", async () => {
  const [begin, body] = [`-----BEGIN ${"PRIVATE"} KEY-----`, "bm90IGEgcmVhbCBrZXkgYXQgYWxs"];
  const write = { "src/calc.js": calc.fixed, "key.txt": `${begin}\n${body}\n${begin.replace("BEGIN", "END")}\n` };
  // In the file each `<` takes six bytes.
  const printed = `${"é€".repeat(50_001)}\n${`${"<".repeat(99)}\n`.repeat(15_000)}The end.\n`;
  const project = quickCalculator({ builder: { write } }, { files: { "lint.txt": printed } });
  const lint = "cat lint.txt; false";
  const { run, status, progress } = await project.goal("--check", CHECK, "--check", lint, "--allow-failing", lint);
  expect(status).toBe("done");
  expect(progress).toContain(`\nAllowed to fail: ${lint}\n`);
  const { read, ask } = await startDashboard(project);

  expect((await read(`runs/${run}/diffs/all`)).patch).not.toContain(body);
  const { checks } = await read(`runs/${run}`);
  expect(checks.map(({ state }) => state)).toEqual(["passes", "allowed to fail"]);
  const output = `runs/${run}/outputs/${checks[1].output}`;
  const { pages } = await read(`${output}/1`);
  const parts = await Promise.all(Array.from({ length: pages }, (_, index) => read(`${output}/${index + 1}`)));
  expect(parts.map(({ text }) => text).join("") === printed).toBe(true);
  for (const path of [`${output}/${pages + 1}`, `runs/${run}/screenshots/${checks[1].output}`]) {
    expect((await ask(path)).status, path).toBe(404);
  }

  const { file, isWhole } = await project.built.pawlJson(["show", "--html"]);
  const shared = readFileSync(file);
  expect({ isWhole, fits: shared.length < 8 * 2 ** 20 }).toEqual({ isWhole: false, fits: true });
  for (const part of ["The end.", `${output}/1"`, `runs/${run}/calls/1/0`])
    expect(shared.includes(part), part).toBe(true);
});
