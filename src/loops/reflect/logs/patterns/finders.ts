import type { Happening, LogSource } from "../../../../agents/log-events.ts";
import { CorrectionFinder } from "./corrections.ts";
import { ErrorFinder } from "./errors.ts";
import { type CheckVerdict, FalseSuccessFinder } from "./false-success.ts";
import { interpret } from "./outcome.ts";
import { RepetitionFinder } from "./repetition.ts";
import { PatternCounter, type PatternHit, type Window } from "./tally.ts";

export interface Found {
  hits: PatternHit[];
  /** Tests that stayed red. Another log of the session may yet show them passing. */
  redTests: PatternHit[];
  testsPassedAt: number;
  verdict: CheckVerdict | undefined;
}

/** Shows each event of one log to a finder for each kind of pattern. */
export class Finders {
  private readonly tally: PatternCounter;
  private readonly errors: ErrorFinder;
  private readonly repetitions: RepetitionFinder;
  private readonly corrections: CorrectionFinder;
  private readonly falseSuccess: FalseSuccessFinder;

  constructor(window: Window, cwd: string | undefined) {
    this.tally = new PatternCounter(window);
    this.errors = new ErrorFinder(this.tally, cwd);
    this.repetitions = new RepetitionFinder(this.tally);
    this.corrections = new CorrectionFinder(this.tally);
    this.falseSuccess = new FalseSuccessFinder(window);
  }

  see(event: Happening, source: LogSource): void {
    const seen = event.type === "result" ? interpret(event) : event;
    this.errors.see(seen, source);
    this.repetitions.see(seen, source);
    this.corrections.see(seen, source);
    this.falseSuccess.see(seen, source);
  }

  finish(): Found {
    this.corrections.finish();
    return {
      hits: this.tally.hits,
      redTests: this.errors.redTests.hits,
      testsPassedAt: this.errors.testsPassedAt,
      verdict: this.falseSuccess.verdict(),
    };
  }
}
