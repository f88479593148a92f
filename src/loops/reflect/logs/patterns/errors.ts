import { isAbsolute, normalize, relative } from "node:path";
import type { LogSource, ToolResult } from "../../../../agents/log-events.ts";
import { excerpt } from "../evidence.ts";
import { diagnostics, firstLine, generalise, SURROUNDINGS, tellingLine } from "./cause.ts";
import { describeCall, FAILED_TESTS, type Interpreted, pathIn, type Seen } from "./outcome.ts";
import { Recoveries } from "./recovery.ts";
import { PatternCounter, type PatternNote } from "./tally.ts";

const TIMED_OUT = /\btimed out\b|\bETIMEDOUT\b|\btimeout (?:of .+ )?exceeded|deadline exceeded/i;
const MISSING = /does not exist|no such file|(?:file|path|directory) not found/i;
const DIAGNOSTICS_KEPT = 2;

/** Failed calls and timeouts, by cause. */
export class ErrorFinder {
  /** A test that is red before its fix is ordinary work, so these count only if the tests never pass again. */
  readonly redTests: PatternCounter;
  testsPassedAt = 0;
  private lastCommand: string | undefined;
  private readonly recoveries = new Recoveries();

  constructor(
    private readonly tally: PatternCounter,
    private readonly cwd: string | undefined,
  ) {
    this.redTests = new PatternCounter(tally.window);
  }

  see(event: Seen, source: LogSource): void {
    if (event.type === "fault") {
      const title = generalise(event.cause ?? event.text);
      const kind = event.timedOut || TIMED_OUT.test(title) ? "timeout" : "error";
      const context = excerpt(event.text, 300);
      this.tally.note({ kind, cause: title.toLowerCase(), title, passage: event.text, context }, source);
    } else if (event.type === "result") {
      this.recoveries.see(event);
      if (event.status === "passed") this.passed(event, source.at);
      else if (event.status !== "rejected") this.failed(event, source);
    }
  }

  private passed(result: Interpreted, at: number): void {
    if (result.checks.includes("test") || result.checks.includes("all")) {
      this.redTests.clear();
      this.testsPassedAt = at;
    }
    if (result.call.command) this.lastCommand = result.action;
  }

  private failed(result: Interpreted, source: LogSource): void {
    const { call, output, checks } = result;
    const passage = call.command === undefined && !result.exitCode ? firstLine(output) : tellingLine(output);
    const isAboutCode = checks.length > 0 && result.status === "failed" && !SURROUNDINGS.test(passage);
    const isRedTest = isAboutCode && checks[0] !== "lint" && checks[0] !== "build" && FAILED_TESTS.test(output);
    // What a test or a linter objects to differs each time. What recurs is that it fails.
    const isCheckItself = isRedTest || (isAboutCode && checks[0] === "lint");
    // A linter's last word is only that it failed.
    const objections = isCheckItself && !isRedTest ? diagnostics(output).slice(0, DIAGNOSTICS_KEPT) : [];
    const told = (objections.length > 0 ? objections : [passage]).map((line) => excerpt(line, 240));
    const note: PatternNote = {
      ...(isCheckItself ? named("error", `\`${result.action}\` fails`) : byMessage(result, passage)),
      passage: objections[0] ?? passage,
      whole: result.text,
      context: `Failed: ${excerpt(describeCall(result), 200)}\n${told.join("\n")}`,
      after: this.lastCommand === result.action ? undefined : this.lastCommand,
      missing: MISSING.test(passage) ? this.missingPath(result, passage) : undefined,
    };
    const hit = (isRedTest ? this.redTests : this.tally).note(note, source);
    if (hit) this.recoveries.watch(result, hit);
  }

  private missingPath({ call }: ToolResult, message: string): string | undefined {
    const path = pathIn(call.input) || /[\w.~-]*\/[^\s'":]+/.exec(excerpt(message, 400))?.[0];
    if (!path) return undefined;
    return excerpt(this.cwd && isAbsolute(path) ? relative(this.cwd, path) : normalize(path), 200);
  }
}

type Naming = Pick<PatternNote, "kind" | "cause" | "title">;

function byMessage({ call, status, action, isEdit }: Interpreted, line: string): Naming {
  if (status === "timed-out" || TIMED_OUT.test(line)) return named("timeout", `\`${action}\` times out`);
  const message = generalise(line, action.split(" ")[0]);
  if (!message) return named("error", `\`${action}\` fails without a message`);
  if (call.command !== undefined) return named("error", message);
  // An agent's editing tools share their complaints.
  return named("error", `${isEdit ? "Edit" : call.tool}: ${message}`);
}

function named(kind: PatternNote["kind"], title: string): Naming {
  return { kind, title, cause: title.toLowerCase() };
}
