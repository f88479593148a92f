import { Command } from "commander";
import { expect, test } from "vitest";
import { defineLoop } from "../../src/api.ts";
import { optionOf } from "../../src/cli/flags.ts";
import type { FlagTable } from "../../src/command/flags.ts";
import type { RunManifest } from "../../src/engine/events.ts";
import { builtInOf, loopOf } from "../../src/library/loops.ts";
import { readOptions } from "../../src/library/options.ts";
import { functionOf } from "../../src/library/perform.ts";
import { LOOPS } from "../../src/loops/catalog.ts";
import { goal, iterate, reflect, review, skill, verify } from "../../src/loops/index.ts";

function typed(flags: FlagTable, line: string): object {
  const command = new Command().exitOverride().configureOutput({ outputError() {} });
  for (const [flag, spec] of Object.entries(flags)) command.addOption(optionOf(flag, spec));
  return command.parse(line.split(" ").filter(Boolean), { from: "user" }).opts();
}

test.each(LOOPS)("$name has the same defaults for a command and for a program", ({ flags }) => {
  expect(readOptions(flags, {})).toEqual(typed(flags, ""));
});

test.each<[string, FlagTable, object]>([
  ["--max-tokens 1,000 --max-cost $2.50", goal.flags, { maxTokens: 1000, maxCost: 2.5 }],
  ["--max-time 2h --timeout 90s", goal.flags, { maxTime: "2h", timeout: 90_000 }],
  ["--check a --check b --no-judge", goal.flags, { check: ["a", "b"], judge: false }],
  ["--fail-on minor --council", review.flags, { failOn: "minor", council: true }],
  ["--target 0%", verify.flags, { target: 0 }],
  ["--seed 0", skill.flags, { seed: 0 }],
  ["--no-model --dry-run", reflect.flags, { model: false, dryRun: true }],
  ["--model small", reflect.flags, { model: "small" }],
])("`%s` means what its options do", (line, flags, options) => {
  expect(readOptions(flags, options)).toEqual(typed(flags, line));
});

test.each([3, "claude,codex", ["claude", "codex"]].map((builders) => ({ builders })))(
  "a program may give %j",
  (options) => {
    expect(readOptions(goal.flags, options)).toMatchObject(options);
  },
);

test.each<[string, FlagTable, object, string]>([
  ["--max-rounds 0", goal.flags, { maxRounds: 0 }, "a whole number from 1 up"],
  ["--max-rounds 1.5", goal.flags, { maxRounds: 1.5 }, "a whole number from 1 up"],
  ["--max-trials 1", skill.flags, { maxTrials: 1 }, "a whole number from 2 up"],
  ["--max-cost 0", goal.flags, { maxCost: 0 }, "an amount above 0"],
  ["--target 101", verify.flags, { target: 101 }, "a number from 0 to 100"],
  ["--max-time soon", goal.flags, { maxTime: "soon" }, "a time with its unit"],
  ["--fail-on all", review.flags, { failOn: "all" }, "critical"],
  ["--check=", goal.flags, { check: [""] }, "must not be empty"],
])("`%s` is refused for the same reason as its option", (line, flags, options, reason) => {
  expect(() => typed(flags, line)).toThrow(reason);
  expect(() => readOptions(flags, options)).toThrow(reason);
});

test.each<[string, FlagTable]>([
  ["undo", skill.flags],
  ["adopt", skill.flags],
  ["approve", iterate.flags],
  ["dryRun", iterate.flags],
  ["json", goal.flags],
  ["detach", goal.flags],
])("a program has no option `%s`", (name, flags) => {
  expect(() => readOptions(flags, { [name]: true })).toThrow(`Unrecognized key: "${name}"`);
});

test("an argument of the wrong type is bad usage", async () => {
  await expect(functionOf(skill)({} as never)).rejects.toThrow("`dir` of skill() must be a string");
  await expect(functionOf(iterate)([3] as never)).rejects.toThrow("must be a string or a list of strings");
});

test("a person's own loop stays theirs when a built-in one has its name", async () => {
  const manifest = { loop: "goal", input: { args: [], file: null, rules: {} } } as RunManifest;
  const own = defineLoop({
    name: "goal",
    limits: { maxRounds: 77 },
    run: async () => ({ status: "done", reason: "" }),
  });

  expect(await loopOf(manifest, own)).toMatchObject({ limits: { maxRounds: 77 } });
  await expect(loopOf(manifest)).rejects.toThrow('This pawl has no loop "goal"');
  expect(builtInOf({ loop: "goal", input: { rules: {} } })).toBe(goal);
});
