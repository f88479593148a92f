import { isDeepStrictEqual } from "node:util";
import type { Run, Snapshot } from "../api.ts";
import type { RawFinding } from "../judging/ledger.ts";
import { cannotRun, type ReproInput, reproTask } from "../judging/repro-task.ts";
import { Repros } from "../judging/repros.ts";
import { type Criterion, defaultRubric } from "../judging/rubric.ts";
import type { ReproRun } from "../ratchet/finding.ts";
import type { Look } from "./look.ts";
import { factsOf, faultOf, flawsOf, hintOf } from "./look-text.ts";
import { type AppSetting, findStart, type Start } from "./setting.ts";
import type { Startup } from "./startup.ts";
import { appReproTask, lookTask } from "./tasks.ts";

const INTERFACE: Criterion = {
  id: "interface",
  text: "The page can be used as it is, with a mouse, with a keyboard and at a phone's width: controls are labelled and do what they say, empty and failed states say what to do, and the console shows no error.",
  weight: 10,
  required: false,
};

const NEEDS_APP = /PAWL_(APP_URL|BROWSER)/;

/** The app at one commit, as pawl has found it with no model. */
export class AppVersion {
  /** They run beside the app, where it has an address. */
  readonly repros: Repros;
  /** Ports that the app has had for one call. A repro that names one would fail for ever. */
  readonly passingPorts: number[] = [];

  private constructor(
    private readonly run: Run,
    key: string,
    readonly at: Snapshot,
    readonly start: Start,
    /** None where it was not started. */
    readonly look?: Look,
    readonly screenshots: string[] = [],
  ) {
    this.repros = new Repros(run, `${key}/repros`, (place, input) => this.runRepro(place, input));
  }

  /** Starts it, where there is one, and says how that went. `from` is the commit that `at` was built from. */
  static async open(
    run: Run,
    key: string,
    setting: AppSetting | null | undefined,
    at: Snapshot,
    from: string = at.commit,
  ): Promise<AppVersion> {
    const start = await findStart(run, `${key}/script`, setting ?? null, [at.commit, from]);
    if (start.kind !== "allowed") return new AppVersion(run, key, at, start);
    const { startup } = start;
    const { look, screenshots } = await run.step(`${key}/look`, lookTask, { commit: at.commit, startup });
    if (look.kind !== "failed")
      run.report(key, { type: "notice", level: "good", text: "The app starts.", screenshots });
    const warnings = look.kind === "failed" ? [hintOf(startup, look)].filter(Boolean) : flawsOf(look);
    for (const [index, warning] of warnings.entries()) run.tell(`${key}/${index}`, "warning", warning);
    return new AppVersion(run, key, at, start, look, screenshots);
  }

  get startup(): Startup | undefined {
    return this.start.kind === "allowed" ? this.start.startup : undefined;
  }

  get hasStarted(): boolean {
    return this.look !== undefined && this.look.kind !== "failed";
  }

  get hasPage(): boolean {
    return this.look?.kind === "server" && this.look.visit !== null;
  }

  /** Why its page cannot be seen in a browser, if it has one that cannot. */
  get obstacle(): string | undefined {
    const visit = this.look?.kind === "server" ? this.look.visit : null;
    return visit && "obstacle" in visit ? visit.obstacle : undefined;
  }

  /** That it does not start, if it does not. */
  get findings(): RawFinding[] {
    return this.startup && this.look?.kind === "failed" ? [faultOf(this.startup, this.look)] : [];
  }

  /** For a scorer, a line each. */
  get observed(): string[] {
    if (!this.startup || !this.look) return [];
    const forRepros = this.look.kind === "server" ? ["While pawl runs a repro, the app is at `$PAWL_APP_URL`."] : [];
    return [...factsOf(this.startup, this.look), ...forRepros];
  }

  /** The person's own rubric stays as it is. */
  rubric(given: Criterion[]): Criterion[] {
    return this.hasPage && isDeepStrictEqual(given, defaultRubric()) ? [...given, INTERFACE] : given;
  }

  private async runRepro(key: string, input: ReproInput): Promise<ReproRun> {
    const { run, startup, look } = this;
    const { commit, command } = input;
    if (this.passingPorts.some((port) => new RegExp(`:${port}\\b`).test(command))) {
      return cannotRun(commit, "it names a port that the app has no longer, where it should use $PAWL_APP_URL");
    }
    if (startup && look?.kind === "server") return run.step(key, appReproTask, { ...input, startup });
    if (NEEDS_APP.test(command)) return cannotRun(commit, "no app is running at an address");
    return run.step(key, reproTask, input);
  }
}
