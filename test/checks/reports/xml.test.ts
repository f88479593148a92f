import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hasSamples, samples } from "../../support/samples.ts";
import { fixture, listOf, readCheck, totalsOf } from "./check.ts";

const junit = (title) => `<testsuite name="s"><testcase classname="c" name="${title}"/></testsuite>`;

test.each([
  ["junit.xml", "npm test"],
  ["test-results/unit/results.xml", "npm test"],
  ["target/nextest/ci/junit.xml", "cargo nextest run"],
  ["services/api/target/surefire-reports/TEST-c.xml", "./mvnw verify"],
  ["api/target/failsafe-reports/TEST-c.xml", "mvn verify"],
  ["app/build/test-results/test/TEST-c.xml", "./gradlew test"],
  ["my out/r.xml", 'pytest --junitxml="my out/r.xml"'],
  ["../r.xml", "gotestsum --junitfile ../r.xml"],
  ["web/out/r.xml", "cd web && vitest run --outputFile.junit=out/r.xml"],
  ["out/junit.xml", "JEST_JUNIT_OUTPUT_DIR=out jest"],
])("finds %s after `%s`", async (path, command) => {
  const { report } = await readCheck("", { writes: { [path]: junit("a") }, commands: [command] });
  expect(listOf(report)).toEqual(["passed c > a"]);
});

test("finds the modules of a Maven build that a script runs", async () => {
  const writes = {
    "a/target/surefire-reports/TEST-c.xml": junit("a"),
    "b/target/surefire-reports/TEST-c.xml": junit("b"),
  };
  const { report } = await readCheck("", { before: { "pom.xml": "<project/>" }, writes, commands: ["make test"] });
  expect(listOf(report)).toEqual(["passed c > a", "passed c > b"]);
});

test("reads a rewritten report, but not an untouched one, a copy or other XML", async () => {
  const before = { "junit.xml": junit("old"), "stale.xml": junit("stale") };
  const writes = { "junit.xml": junit("newer"), "reports/copy.xml": junit("newer"), "coverage.xml": "<coverage/>" };
  expect(listOf((await readCheck("", { before, writes })).report)).toEqual(["passed c > newer"]);
});

test.each([
  ["jest.txt", "jest.xml", [5, 2, 1]],
  ["jest-verbose.txt", "jest.xml", [5, 2, 1]],
  ["vitest.txt", "vitest.xml", [4, 2, 2]],
  ["pytest-q.txt", "pytest.xml", [3, 4, 2]],
  ["go.txt", "gotestsum.xml", [3, 3, 1]],
  ["gotestsum.txt", "gotestsum.xml", [3, 3, 1]],
  ["node-spec20.txt", "node-junit.txt", [6, 2, 3]],
  ["maven.txt", "maven.xml", [1, 2, 1]],
  ["gradle.txt", "gradle.xml", [1, 2, 1]],
])("counts the tests of %s and %s once", async (output, xml, totals) => {
  const { report } = await readCheck(fixture(output), { writes: { "junit.xml": fixture(xml) } });
  expect(totalsOf(report)).toEqual(totals);
});

test("matches a run that names nothing to its XML by size, and keeps other runners", async () => {
  const output = "Tests:       1 passed, 1 total\n      Tests  3 passed (3)\nok 1 - b\n";
  const { report } = await readCheck(output, { writes: { "junit.xml": junit("a") } });
  expect(totalsOf(report)).toEqual([5, 0, 0]);
});

test("a pass in the XML does not hide a failure in the output", async () => {
  const { report } = await readCheck("not ok 1 - a\n", { writes: { "junit.xml": junit("a") } });
  expect(listOf(report)).toEqual(["failed a", "passed c > a"]);
});

test("decodes any number of references", async () => {
  const xml = `<testsuite>${'<testcase name="&lt;&#233;&#x41;&amp;lt;"/>'.repeat(5000)}</testsuite>`;
  const { report } = await readCheck("", { writes: { "junit.xml": xml } });
  expect(listOf(report)).toEqual(Array(5000).fill("passed <éA&lt;"));
});

test("does not expand declared entities", async () => {
  const { report } = await readCheck("", { writes: { "junit.xml": `<!DOCTYPE a [<!ENTITY e "x">]>${junit("&e;")}` } });
  expect(listOf(report)).toEqual(["passed c > &e;"]);
});

test.each([
  ["cut short", junit("a").slice(0, -12), "junit.xml: "],
  ["too deep", "<testsuite>".repeat(5000) + "</testsuite>".repeat(5000), "junit.xml: "],
  ["of too many tags", `<testsuite>${"<a/>".repeat(999_999)}</testsuite>`, "it holds over 1,000,000 tags"],
  ["too large", junit("a".repeat(17 * 1024 * 1024)), "junit.xml is larger than 16 MB"],
])("falls back on the output when the XML is %s, and says so", async (_, xml, reason) => {
  const { report, excerpt } = await readCheck("ok 1 - b\n", { writes: { "junit.xml": xml } });
  expect(listOf(report)).toEqual(["passed b"]);
  expect(excerpt).toContain(`JUnit XML was not read: ${reason}`);
});

test.skipIf(!hasSamples)("counts other projects' reports as their manifest does", async () => {
  const manifest = JSON.parse(readFileSync(join(samples, "manifest.json"), "utf8"));
  const reports = manifest.filter(({ path }) => path.startsWith("test-reports/"));
  expect(reports).not.toHaveLength(0);
  for (const { path, format, truth } of reports) {
    const content = readFileSync(join(samples, path));
    const { report } = await (format === "tap"
      ? readCheck(content)
      : readCheck("", { writes: { "junit.xml": content } }));
    expect(totalsOf(report), path).toEqual([truth.pass, truth.fail + (truth.error ?? 0), truth.skip]);
  }
});
