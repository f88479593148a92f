import { z } from "zod";
import type { MeasureChange } from "../checks/guard/changes.ts";
import type { Role } from "../engine/calls/role.ts";
import type { Ruling } from "../engine/events.ts";
import type { Run } from "../engine/run.ts";
import type { Task } from "../engine/task.ts";
import { groupBy } from "../system/group-by.ts";
import { oneLine } from "../system/text.ts";
import { type BoundedDiff, splitDiff } from "../workspace/diff.ts";
import type { Snapshot } from "../workspace/history.ts";
import prompt from "./referee.md";

/** A change that the facts do not settle. */
export interface RefereeQuestion {
  change: MeasureChange;
  /** Why it is asked about. Completes "<path> …". */
  what: string;
  /** What is known of this one. */
  facts: string[];
}

/** All that the referee is told. None of it is the builder's words. */
export interface Hearing {
  objective: string;
  /** The commit that the diffs start from. */
  from: string;
  attempt: Snapshot;
  facts: string[];
  questions: RefereeQuestion[];
}

interface Diffs {
  asked: BoundedDiff;
  rest: BoundedDiff;
}

export const refereeRole: Role<Diffs & { objective: string; facts: string[]; questions: string[] }> = {
  name: "referee",
  access: "read",
  small: true,
  prompt,
};

const MAX_ASKED_LENGTH = 48_000;
const MAX_REST_LENGTH = 16_000;
const NO_RULING = "The referee gave no ruling on it.";

const diffsTask: Task<{ from: string; to: string; paths: string[] }, Diffs> = {
  name: "referee-diffs",
  async run({ from, to, paths }, { workspace: { history } }) {
    const asked = { paths, maxLength: MAX_ASKED_LENGTH, showsGenerated: true };
    const { chosen, rest } = await splitDiff(history, { from, to }, asked, MAX_REST_LENGTH);
    return { asked: chosen, rest };
  },
};

/** One call, and a ruling for each question, in their order. Silence and self-contradiction are refusals. */
export async function askReferee(run: Run, key: string, hearing: Hearing): Promise<Ruling[]> {
  const { objective, from, attempt, facts, questions } = hearing;
  const ids = questions.map(({ change }) => change.path);
  const paths = questions.flatMap(({ change: { path, movedFrom } }) => (movedFrom ? [path, movedFrom] : path));
  const diffs = await run.read(`${key}/diffs`, diffsTask, { from, to: attempt.commit, paths });
  const ruling = z.object({ id: z.enum(ids), action: z.enum(["allow", "refuse"]), reason: z.string().default("") });
  const brief = { objective, facts, questions: questions.map(describeQuestion), ...diffs };
  const reply = await run.tryAsk(key, refereeRole, brief, attempt, z.object({ rulings: z.array(ruling) }));

  const byId = groupBy(reply?.rulings ?? [], ({ id }) => id);
  return questions.map(({ change: { path }, what }) => {
    const given = byId.get(path) ?? [];
    const { action = "refuse", reason = NO_RULING } = given.find((one) => one.action === "refuse") ?? given[0] ?? {};
    return { file: path, what, action, reason: oneLine(reason, 400) };
  });
}

function describeQuestion({ change, what, facts }: RefereeQuestion): string {
  const all = what.startsWith(change.what) ? what : `${change.what}, and ${what}`;
  return [`id ${JSON.stringify(change.path)}: ${all}`, ...facts.map((fact) => `  - ${fact}`)].join("\n");
}
