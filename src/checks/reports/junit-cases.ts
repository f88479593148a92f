import { XMLParser } from "fast-xml-parser";
import { asFields, asText } from "../../system/fields.ts";
import { nested, wholeFile } from "./execution.ts";
import { isScriptPath } from "./paths.ts";
import type { TestResult, TestStatus } from "./report.ts";

const MAX_DEPTH = 100;

export interface TestCase {
  test: TestResult;
  /** Why it failed. */
  message?: string;
}

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: "@",
  parseTagValue: false,
  alwaysCreateTextNode: true,
  // Without this, numeric references such as &#10; stay undecoded.
  htmlEntities: true,
  maxNestedTags: MAX_DEPTH,
});

/** The test cases of a JUnit document. Its own counts are ignored: runners get them wrong. Throws on broken XML. */
export function readCases(xml: string): TestCase[] {
  const document: unknown = parser.parse(xml, true);
  return [document, ...children(document, "testsuites")].flatMap((root) => casesIn(root, []));
}

function casesIn(element: unknown, suites: string[]): TestCase[] {
  return [
    ...children(element, "testcase").map((testcase) => readCase(testcase, suites)),
    ...children(element, "testsuite").flatMap((suite) => casesIn(suite, [...suites, field(suite, "@name")])),
  ];
}

function readCase(testcase: unknown, suites: string[]): TestCase {
  const [problem] = [...children(testcase, "failure"), ...children(testcase, "error")];
  const [skip] = children(testcase, "skipped");
  // Node marks a todo test that fails as both.
  const failed = problem !== undefined && field(skip, "@type") !== "todo";
  const status = failed ? "failed" : skip === undefined ? "passed" : "skipped";
  const test = wholeFileEntry(testcase, suites, status, problem) ?? namedEntry(testcase, suites, status);
  return failed ? { test, message: field(problem, "#text") || field(problem, "@message") } : { test };
}

/** Each runner has its own way to write a file or package as if it were a test. */
function wholeFileEntry(
  testcase: unknown,
  suites: string[],
  status: TestStatus,
  problem: unknown,
): TestResult | undefined {
  const name = field(testcase, "@name");
  const classname = field(testcase, "@classname");
  const isJest = classname === "Test suite failed to run";
  const isVitest = classname === name && name === suites[0] && isScriptPath(name);
  const isNode = classname === "test" && suites.length === 0 && isScriptPath(name);
  if (isJest || isVitest || isNode) return wholeFile(name, status);
  if (name === "(unhandled error)" && field(testcase, "@file")) return wholeFile(field(testcase, "@file"), status);
  if (field(problem, "@message") === "collection failure") return wholeFile(`${name.replaceAll(".", "/")}.py`, status);
  if (classname === "" && name === "TestMain") return { name: nested(...suites), status, wholeFile: true };
  return undefined;
}

function namedEntry(testcase: unknown, suites: string[], status: TestStatus): TestResult {
  const title = field(testcase, "@name");
  const classname = field(testcase, "@classname");
  // Node gives every test the class "test", and jest-junit repeats the title there.
  const file = field(testcase, "@file") || (isScriptPath(classname) ? classname : "");
  // bun nests its suites in one for the file, and gives them backwards as the class.
  const isBun = file === suites[0] && classname === suites.slice(1).reverse().join(" > ");
  const holders = classname === "" || classname === "test" || isBun ? suites : classname === title ? [] : [classname];
  const isHook = isBun && title === "(unnamed)" && status === "failed";
  return { name: nested(...holders, title), status, ...(file && { file }), ...(isHook && { wholeFile: true }) };
}

function children(element: unknown, tag: string): unknown[] {
  const value = asFields(element)[tag];
  return value === undefined ? [] : [value].flat();
}

function field(element: unknown, key: string): string {
  return asText(asFields(element)[key]).trim();
}
