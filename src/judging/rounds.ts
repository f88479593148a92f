import type { Outcome, Run, Steering } from "../api.ts";

/** Resolves to `done`, to why the loop should stop, or to nothing if it is to try again. */
type Try = (number: number, steering: Steering | undefined) => Promise<Outcome | undefined>;

/**
 * Tries until one try is `done`. Any other outcome ends the tries unless the person has said something since, so that
 * a note and a resume take the run on from there.
 */
export async function untilDone(run: Run, key: string, attempt: Try, first = 1): Promise<Outcome> {
  let outcome: Outcome | undefined;
  for (let number = first; outcome?.status !== "done"; number++) {
    const steering = run.listen(`${key}/${number}`);
    if (outcome && !steering) break;
    outcome = await attempt(number, steering);
  }
  return outcome;
}

/** The same, where each try is one of the run's rounds. */
export function inRounds(run: Run, play: Try, first = firstRoundOf(run)): Promise<Outcome> {
  const playRound: Try = (round, steering) => {
    run.startRound(round);
    return play(round, steering);
  };
  return untilDone(run, "round", playRound, first);
}

export function firstRoundOf({ restart }: Run): number {
  return restart?.firstRound ?? 1;
}
