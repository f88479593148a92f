import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Aftermath, Decision, Matter, PastRun, Present } from "../../../command/aftermath.ts";
import { count, listSome } from "../../../system/text.ts";
import { commandWith, type SkillInput } from "../input.ts";
import { type Candidate, skillFile } from "../result.ts";
import type { Skill } from "../source/skill.ts";
import { editedPaths } from "../store/install.ts";
import { readLearning } from "../store/learning.ts";
import { Store } from "../store/store.ts";

const SAVED_FILE = "skill.json";

export const aftermath: Aftermath = {
  mattersOf(_, runs) {
    const skills = new Map(runs.map(inputOf).map(({ skill }) => [skill.path, skill]));
    return [...skills.values()].flatMap((skill) =>
      existsSync(join(skill.folder, skill.main)) ? candidatesOf(skill, runs) : [],
    );
  },
  presentOf: (_, run) => presentOf(run),
};

/** Of those that are saved, only the newest that shows some promise waits for the person. */
function candidatesOf(skill: Skill, runs: PastRun[]): Matter[] {
  const { candidates, adopted, rejected } = new Store(skill).catalogue();
  const { rounds } = readLearning(skill);
  return candidates.flatMap((candidate): Matter | [] => {
    const { id, base, summary, verdict, wins, losses, ties, evals } = candidate;
    const run = runs.find((one) => one.id === candidate.run) ?? runs.find((one) => hasTested(one, id));
    if (!run) return [];
    const isAdopted = adopted.some((one) => one.id === id);
    const isUndone = rounds.findLast((round) => round.candidate === id)?.verdict === "undone";
    if (!isAdopted && !isPromising(candidate)) return [];

    const edited = isAdopted ? [] : editedPaths(skill, { from: base, to: id });
    const isNewest = candidate === candidates.findLast(isPromising);
    const fits = edited.length === 0 || verdict === "proven";
    const state = isAdopted ? "adopted" : rejected.includes(id) ? "rejected" : isUndone ? "undone" : "saved";
    return {
      kind: `candidate for ${skill.name}`,
      state,
      subject: summary,
      facts: [
        ["Evidence", `It is ${verdict}: ${wins} won, ${losses} lost and ${ties} tied, on ${count(evals, "eval")}.`],
        ["Skill", skill.path],
        ["Edited since", listSome(edited)],
        ["Candidate", id],
      ],
      isWaiting: state === "saved" && !run.isDriven && isNewest && fits,
      run: run.id,
      route: `runs/${run.id}/skill`,
      decisions: !isAdopted
        ? [
            ...(state === "saved" ? [rejection(skill, id)] : []),
            adoption(skill, id, verdict === "proven" && edited.length === 0),
          ]
        : adopted.at(-1)?.id === id
          ? [undoing(skill, id)]
          : [],
    };
  });
}

function isPromising({ verdict, wins, losses }: Candidate): boolean {
  return verdict === "proven" || (verdict === "inconclusive" && wins >= losses);
}

function adoption({ path }: Skill, id: string, isProven: boolean): Decision {
  const caveat = isProven ? "" : " No proof covers the result, so it is recorded as unproven.";
  return {
    label: "Adopt",
    question: "Adopt this candidate?",
    effect: `Its edits go into your skill, around any of your own.${caveat}`,
    command: ["skill", "--adopt", id],
    words: [path],
    diff: `candidate-${id}`,
    weight: "main",
  };
}

function rejection({ path }: Skill, id: string): Decision {
  return {
    label: "Reject",
    question: "Reject this candidate?",
    effect: "Your skill stays as it is, and no run tests this candidate unasked. You can still adopt it from its run.",
    command: ["skill", "--reject", id],
    words: [path],
    diff: `candidate-${id}`,
  };
}

function undoing({ path }: Skill, id: string): Decision {
  return {
    label: "Undo",
    question: "Take this candidate out again?",
    effect: "Its edits leave your skill. What you have edited since stays.",
    command: ["skill", "--undo"],
    words: [path],
    diff: `candidate-${id}`,
  };
}

function presentOf(run: PastRun): Present {
  const input = inputOf(run);
  const saved = run.saved(SAVED_FILE, skillFile);
  if (!saved || run.isDriven) return {};
  const catalogue = new Store(input.skill).catalogue();
  const adopted = catalogue.adopted.map(({ id }) => id);
  const decided = [...adopted, ...catalogue.rejected];
  const { rounds } = readLearning(input.skill);
  // It adopts each that it proves, but for one that the person's edits keep out, which then ends it.
  const isKeptOut = ({ id }: Candidate): boolean =>
    !adopted.includes(id) && rounds.some(({ candidate, verdict }) => candidate === id && verdict !== "undone");
  const wasAdopted = (one: Candidate): boolean => saved.adopted && one.verdict === "proven" && !isKeptOut(one);
  const news = saved.candidates.flatMap((candidate) => {
    if (wasAdopted(candidate) === adopted.includes(candidate.id)) return [];
    return wasAdopted(candidate)
      ? `Candidate ${candidate.id} was proven, and you have since undone it.`
      : `Candidate ${candidate.id} was ${candidate.verdict}, and has since been adopted.`;
  });

  // `--undo` takes out the last that was adopted, whichever run made it.
  const isOwnLast = saved.candidates.some(({ id }) => id === adopted.at(-1));
  const next = run.ending?.next?.filter(({ command }) =>
    command === commandWith(input, "--undo") ? isOwnLast : !decided.some((id) => command.endsWith(` ${id}`)),
  );
  if (news.length === 0) return { ending: { next } };
  const edits = saved.edits.map((edit) => ({
    ...edit,
    verdict: rounds.find((one) => one.run === run.id && one.round === edit.round)?.verdict ?? edit.verdict,
  }));
  const reason = [...(run.ending?.status === "done" ? [] : [run.ending?.reason]), ...news].join(" ");
  return { ending: { next, reason }, files: { [SAVED_FILE]: { ...saved, edits } } };
}

function hasTested(run: PastRun, candidate: string): boolean {
  return run.saved(SAVED_FILE, skillFile)?.candidates.some(({ id }) => id === candidate) ?? false;
}

function inputOf({ input }: PastRun): SkillInput {
  // The journal holds the input that this very loop was started with.
  return input as SkillInput;
}
