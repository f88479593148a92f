import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf } from "../../system/errors.ts";
import { MEGABYTE } from "../../system/files.ts";
import { count } from "../../system/text.ts";
import type { TestCase } from "./junit-cases.ts";
import type { TestResult } from "./report.ts";

/** Of one file, or of all that a check prints. A document is parsed in memory. */
export const MAX_XML_BYTES = 16 * MEGABYTE;
const MAX_TOTAL_BYTES = 64 * MEGABYTE;
/** Opening and closing tags and attributes, in all documents together. */
const MAX_MARKUP = 1_000_000;
const OPENING_BYTES = 4096;

interface XmlReports {
  /** The tests of each execution of a runner. */
  groups: TestResult[][];
  failures: { name: string; message: string }[];
}

export const NO_XML: XmlReports = { groups: [], failures: [] };

/** Reads JUnit files and printed documents. Throws if any is unreadable: the rest alone would look like lost tests. */
export async function readXmlReports(files: readonly string[], printed: readonly string[]): Promise<XmlReports> {
  const reports = files.filter(isJunit);
  if (reports.length + printed.length === 0) return NO_XML;
  const sizes = reports.map((path) => statSync(path).size);
  refuseBeyond(MAX_XML_BYTES, printed.join("").length, "the XML in the output");
  const totalBytes = sizes.reduce((sum, size) => sum + size, 0);
  refuseBeyond(MAX_TOTAL_BYTES, totalBytes, "the XML of all files together");
  for (const [index, path] of reports.entries()) refuseBeyond(MAX_XML_BYTES, sizes[index] ?? 0, path);

  // The parser is slow to load, and most checks write no XML.
  const { readCases } = await import("./junit-cases.ts");
  const groups = new Map<string, TestCase[]>();
  const seen = new Set<string>();
  let markup = 0;
  const read = (source: string, group: string, text: string): void => {
    // Dropping the prolog drops any entity declarations, which could expand without bound.
    const fromRoot = text.slice(Math.max(0, text.indexOf("<testsuite"))).trimEnd();
    // A report that is copied, or both printed and saved, counts once.
    if (seen.has(fromRoot)) return;
    seen.add(fromRoot);
    for (const mark = /<|=\s*["']/g; mark.test(fromRoot); ) {
      if (++markup > MAX_MARKUP) throw new Error(`it holds over ${count(MAX_MARKUP, "tag")} and attributes.`);
    }
    try {
      groups.set(group, (groups.get(group) ?? []).concat(readCases(fromRoot)));
    } catch (error) {
      throw new Error(`${source}: ${messageOf(error)}`);
    }
  };
  // Maven and Gradle write a file for each class, so there a folder is one execution.
  for (const path of reports) read(path, /TEST-[^/\\]*$/.test(path) ? dirname(path) : path, readFileSync(path, "utf8"));
  for (const [index, text] of printed.entries()) read("the output", `${index}`, text);

  const cases = [...groups.values()];
  return {
    groups: cases.map((group) => group.map(({ test }) => test)),
    failures: cases.flat().flatMap(({ test, message }) => (message ? { name: test.name, message } : [])),
  };
}

/** Coverage and lint reports are XML too, and often large. */
function isJunit(path: string): boolean {
  const file = openSync(path, "r");
  try {
    const opening = Buffer.alloc(OPENING_BYTES);
    return /<testsuites?[\s/>]/.test(opening.toString("utf8", 0, readSync(file, opening)));
  } finally {
    closeSync(file);
  }
}

function refuseBeyond(limit: number, size: number, what: string): void {
  if (size > limit) throw new Error(`${what} is larger than ${limit / MEGABYTE} MB.`);
}
