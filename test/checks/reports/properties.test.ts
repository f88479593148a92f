import { readdirSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fixture, listOf, readCheck, totalsOf } from "./check.ts";

const holds = (...args) => fc.assert(fc.asyncProperty(...args), { seed: 1, numRuns: 100 });

const anyFixture = fc.constantFrom(...readdirSync(new URL("fixtures", import.meta.url))).map(fixture);
const word = fc.constantFrom("a", "ok", "é", "日本", "#1", "<b>", "&", '"q"', "\\", "(x)", "1", "SKIP");
const title = fc.array(word, { minLength: 1, maxLength: 4 }).map((words) => words.join(" "));
const { entries } = fc.letrec((tie) => ({
  entries: fc.array(fc.oneof({ maxDepth: 3 }, tie("test"), tie("suite")), { minLength: 1, maxLength: 4 }),
  test: fc.record({ title, status: fc.constantFrom("passed", "failed", "skipped") }),
  suite: fc.record({ title, children: tie("entries") }),
}));

const flatten = (list, above = []) =>
  list.flatMap(({ title, status, children }) =>
    children ? flatten(children, [...above, title]) : { name: [...above, title].join(" > "), status },
  );
const fails = (entry) => flatten([entry]).some(({ status }) => status === "failed");

const asTap = (list) =>
  list.flatMap((entry, index) => [
    ...asTap(entry.children ?? []).map((line) => `    ${line}`),
    `${fails(entry) ? "not " : ""}ok ${index + 1} - ${entry.title.replace(/[\\#]/g, "\\$&")}${entry.status === "skipped" ? " # SKIP" : ""}`,
  ]);

const asSpec = (list) =>
  list.flatMap((entry) => [
    ...(entry.children ? [`▶ ${entry.title}`, ...asSpec(entry.children).map((line) => `  ${line}`)] : []),
    `${fails(entry) ? "✖" : "✔"} ${entry.title} (0.5ms)${entry.status === "skipped" ? " # SKIP" : ""}`,
  ]);

const asXml = (list) =>
  list.flatMap(({ title, status, children }) => {
    const name = title.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
    const outcome = { failed: "<failure/>", skipped: "<skipped/>" }[status] ?? "";
    return children
      ? [`<testsuite name="${name}">`, ...asXml(children), "</testsuite>"]
      : `<testcase name="${name}">${outcome}</testcase>`;
  });

test.each([
  ["TAP", asTap],
  ["Node's spec format", (list) => [...asSpec(list), "ℹ todo 0"]],
  ["JUnit XML", (list) => ["<testsuites>", ...asXml(list), "</testsuites>"]],
])("any suite comes back from %s", (_, print) =>
  holds(entries, async (list) => {
    const { report } = await readCheck(print(list).join("\n"));
    expect(listOf(report)).toEqual(listOf({ tests: flatten(list) }));
  }),
);

test("line ends, padding, a BOM, colours and npm's noise change nothing", () => {
  const changes = [
    (text) => text.replace(/^.+$/gm, "\u001b[32m$&\u001b[0m"),
    (text) => `\n> demo@1.0.0 test\n> run tests\n\nok then\n${text}\nnpm error code 1\n`,
    (text) => text.replaceAll("\n", "  \n"),
    (text) => text.replaceAll("\n", "\r\n"),
    (text) => `\ufeff${text}`,
  ];
  return holds(anyFixture, fc.subarray(changes, { minLength: 1 }), async (text, chosen) => {
    const changed = await readCheck(chosen.reduce((result, change) => change(result), text));
    expect(changed.report).toEqual((await readCheck(text)).report);
  });
});

test("runners in sequence add up", () => {
  const printed = anyFixture.filter((text) => !text.startsWith("<"));
  return holds(printed, printed, async (first, second) => {
    const [a, b, both] = await Promise.all(
      [first, second, `${first}\n${second}`].map(async (text) => totalsOf((await readCheck(text)).report)),
    );
    expect(both).toEqual(a.map((amount, index) => amount + b[index]));
  });
});

test("cut, shuffled or arbitrary input gives a sound result", () => {
  const cut = fc.tuple(anyFixture, fc.nat()).map(([text, at]) => text.slice(0, at % text.length));
  const shuffled = anyFixture.chain((text) => fc.shuffledSubarray(text.split("\n"))).map((lines) => lines.join("\n"));
  const input = fc.oneof(cut, shuffled, fc.uint8Array({ maxLength: 5000, size: "max" }));
  return holds(input, input, async (output, xml) => {
    const { report, excerpt } = await readCheck(output, { writes: { "junit.xml": xml } });
    expect(excerpt.length).toBeLessThanOrEqual(4000);
    for (const [status, total] of Object.entries(report?.totals ?? {})) {
      expect(total).toBeGreaterThanOrEqual(report.tests.filter((result) => result.status === status).length);
    }
  });
});
