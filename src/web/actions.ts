import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { DAY } from "../system/duration.ts";
import { PawlError } from "../system/errors.ts";
import { complaintOf, runProcess } from "../system/run-process.ts";
import { parseJson, printable } from "../system/text.ts";
import { mattersFrom } from "./decisions/matters.ts";
import { commandsOf, idOf } from "./decisions/offers.ts";
import type { RunCache } from "./runs/cache.ts";
import type { ActionOutcome } from "./views.ts";

const action = z.strictObject({
  offer: z.string(),
  run: z.string().optional(),
  note: z.string().transform(printable).optional(),
});

export type Action = z.input<typeof action>;

/** Hooks and checks may take long, and have deadlines of their own. */
const ACTION_TIMEOUT_MS = DAY;
const OUT_OF_DATE =
  "Nothing was done: this has been done already, or has changed since it was shown. Look at it again.";

/** A button is its command: it runs pawl, and so takes the same locks and gives the same answers. */
export class Actions {
  private readonly underWay = new Map<string, Promise<ActionOutcome>>();

  constructor(
    private readonly cache: RunCache,
    private readonly program: string,
  ) {}

  /** The same request again gets the first one's answer while that is under way, and after it finds its offer gone. */
  take(request: string): Promise<ActionOutcome> {
    const asked = action.safeParse(parseJson(request)).data;
    if (!asked) throw new PawlError("usage", "That is no action of the dashboard's.");
    const key = JSON.stringify(asked);
    const outcome = this.underWay.get(key) ?? this.perform(asked).finally(() => this.underWay.delete(key));
    this.underWay.set(key, outcome);
    return outcome;
  }

  private async perform({ offer, run, note = "" }: Action): Promise<ActionOutcome> {
    // A commit that was made a moment ago has not been shown either.
    this.cache.push.forget();
    const [commands] = (await mattersFrom(this.cache, run)).flatMap((matter) =>
      matter.decisions.filter((one) => idOf(matter, one) === offer).map((one) => commandsOf(matter, one, note)),
    );
    if (!commands) throw new HTTPException(409, { message: OUT_OF_DATE });

    let outcome = { isDone: true, message: "" };
    for (const words of commands) if (outcome.isDone) outcome = await this.run(words, run);
    return outcome;
  }

  /** With all that it printed, since a warning goes to standard error; but for the bare id, which is for scripts. */
  private async run(words: string[], run: string | undefined): Promise<ActionOutcome> {
    const command = [process.execPath, this.program, ...words];
    const { cwd } = this.cache.project;
    const result = await runProcess({ command, cwd, env: process.env, timeoutMs: ACTION_TIMEOUT_MS });
    const isDone = result.code === 0;
    const printed = [result.stderr.trim().replace(/^pawl: /, ""), String(result.stdout).trim()].filter(
      (text) => text && text !== run,
    );
    return { isDone, message: printable(printed.join("\n") || (isDone ? "Done." : complaintOf(result))) };
  }
}
