import { MAX_TESTS, nested, type OpenExecution, type RunnerReader, wholeFile } from "../execution.ts";
import { isScriptPath } from "../paths.ts";
import type { TestResult, TestStatus } from "../report.ts";

/** A point needs its number or its dash: "ok then" is prose. */
const POINT = /^(not )?ok(?= \d+(?: |$)| - )(?: (\d+))?( -)?(?: (.*))?$/;
const MAX_INDENT = 200;

interface TestPoint {
  indent: number;
  title: string;
  status: TestStatus;
  /** Only Node says which points are suites. Elsewhere a point is one if it has subtests. */
  type?: "suite" | "test";
}

/** TAP from node --test, tape, node-tap or a script, with any other text around it. */
export function tap(execution: OpenExecution): RunnerReader {
  return new TapReader(execution);
}

class TapReader implements RunnerReader {
  /** A parent's point follows its subtests, which wait here for its title. */
  private readonly finished: { indent: number; test: TestResult }[] = [];
  /** The latest point, whose YAML block may follow. */
  private point?: TestPoint;
  /** Points that end in `{`, and so come before their subtests. */
  private readonly buffered = new Map<number, TestPoint>();
  private inYaml = false;
  private isTap = false;
  /** tape gives a test's name as a comment above its assertions. Undefined where comments are only comments. */
  private heading?: string;

  constructor(private readonly execution: OpenExecution) {}

  line(line: string): void {
    const text = line.trimStart();
    const indent = line.length - text.length;
    if (text === "" || this.readYaml(text, indent) || indent > MAX_INDENT) return;
    this.settle();

    const match = POINT.exec(text);
    if (match) this.readPoint(match, indent);
    else if (text === "}") {
      this.point = this.buffered.get(indent);
      this.buffered.delete(indent);
    } else if (/^TAP version \d+$/.test(line)) {
      this.end();
      this.isTap = true;
      this.heading = "";
    } else if (/^1\.\.\d+(?: #|$)/.test(line)) {
      this.isTap = true;
      this.heading = undefined;
    } else if (this.heading !== undefined && line.startsWith("# ")) this.heading = line.slice(2);
  }

  end(): void {
    this.settle();
    const tests = this.finished.splice(0).map(({ test }) => test);
    if (this.isTap) this.execution.conclude(undefined, tests);
    this.isTap = false;
  }

  private readPoint([, not, number, dash, description = ""]: RegExpExecArray, indent: number): void {
    const followsFirst = number === "2" && this.finished.length === 1;
    if (indent === 0 && ((number && dash) || followsFirst)) this.isTap = true;
    const opensBlock = description.endsWith(" {");
    const text = opensBlock ? description.slice(0, -2) : description;
    const directive = /(?:^| )# ?(?:(skip|todo)|time=)/i.exec(text);
    const title =
      text
        .slice(0, directive?.index)
        .replace(/\\([\\#])/g, "$1")
        .trim() || "(unnamed)";
    const status = directive?.[1] ? "skipped" : not ? "failed" : "passed";
    const point = { indent, title: dash ? title : nested(this.heading, title), status } as const;
    // Only node-tap buffers, and it times what it buffers. Elsewhere the brace is part of the title.
    if (opensBlock && directive) this.buffered.set(indent, point);
    else this.point = point;
  }

  /** Whether the line belongs to the latest point's YAML block. */
  private readYaml(text: string, indent: number): boolean {
    const { point } = this;
    this.inYaml = point !== undefined && indent > point.indent && (this.inYaml || text === "---");
    if (!point || !this.inYaml) return false;
    if (indent !== point.indent + 2) return true;
    if (text === "...") this.inYaml = false;
    else if (text === "type: 'suite'") point.type = "suite";
    else if (text.startsWith("duration_ms: ")) point.type ??= "test";
    return true;
  }

  private settle(): void {
    const { point, finished } = this;
    this.point = undefined;
    if (!point || finished.length > MAX_TESTS) return;
    const { indent, title, status, type } = point;
    const subtests = finished.slice(finished.findLastIndex((entry) => entry.indent <= indent) + 1);
    const isFile = indent === 0 && type !== "suite" && isScriptPath(title);
    for (const entry of subtests) {
      entry.indent = indent;
      entry.test.name = nested(title, entry.test.name);
      if (isFile) entry.test.file = title;
    }
    const isTest = type ? type === "test" : subtests.length === 0;
    // As when a hook fails: no test of the suite would show it.
    const failsAlone = status === "failed" && !subtests.some(({ test }) => test.status === "failed");
    if (isTest || failsAlone)
      finished.push({ indent, test: isFile ? wholeFile(title, status) : { name: title, status } });
  }
}
