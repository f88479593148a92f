import { defineVenue, type Role, type Stage, type TaskContext } from "../../api.ts";
import { ifReadable } from "../../system/errors.ts";
import { oneLine } from "../../system/text.ts";
import { type Briefing, briefingOf } from "./briefing.ts";
import { quotesEval } from "./evals/leak.ts";
import prompt from "./improver.md";
import { describeEdit, editBetween, isCut, quoteChanges } from "./source/edit.ts";
import type { SkillVersion } from "./source/examine.ts";
import { plainFile, readFiles, textOf, writeFiles } from "./source/files.ts";
import { type EditRules, refusalOf } from "./source/refusal.ts";
import { editsTried } from "./store/learning.ts";
import { formatLearning } from "./store/learning-text.ts";
import { Store } from "./store/store.ts";
import type { Study } from "./study.ts";
import { hiddenPaths, ToolMonitor } from "./tool-monitor.ts";

export interface ProposedEdit {
  kind: "edit";
  id: string;
  summary: string;
  isCut: boolean;
  version: SkillVersion;
}

type Proposal = ProposedEdit | { kind: "refused"; summary: string; reason: string } | { kind: "none" };

interface ImproverSetup extends EditRules {
  name: string;
  /** Ids in the store: what is to be edited, and all that this run has run. */
  draft: string;
  versions: string[];
  /** The text of learning.md, for the improver to read. */
  learning: string;
}

export const improverRole: Role<Briefing> = { name: "improver", access: "write", prompt };

/** A reply shorter than this, such as "Done.", does not say what was done. */
const SHORTEST_SUMMARY = 16;

/** Has the improver edit a copy of the draft, and checks what it left. */
export async function propose(study: Study, round: number): Promise<Proposal> {
  const { run, input, subject, lab, lineage, roundLog } = study;
  const { learning } = roundLog;
  const key = `round/${round}`;
  // The briefing holds all that the run has heard.
  run.listen(key);
  const setting = {
    skill: input.skill,
    name: subject.name,
    evals: subject.evals,
    onlyDescription: input.ofTriggers,
    draft: lineage.draft.id,
    versions: lab.versions,
    tried: [...editsTried(learning), ...lineage.pile.map(({ edit }) => edit)],
    learning: formatLearning(learning),
  };
  const proposal = await study.budget.pay("edit", () =>
    run.callIn(`${key}/improve`, improverRole, briefingOf(study), improverVenue, setting),
  );

  run.tell(`${key}/edit`, "info", proposal.kind === "none" ? "The improver changed nothing." : proposal.summary);
  if (proposal.kind === "refused") {
    roundLog.write({ round, tried: proposal.summary, verdict: "refused", evidence: proposal.reason });
    run.tell(`${key}/refusal`, "bad", `Refused before any trial: ${proposal.reason}.`);
  }
  return proposal;
}

export const improverVenue = defineVenue<ImproverSetup, Proposal>("improver", host, {
  luggage: ({ skill, draft }) => ({ folders: [new Store(skill).pathOf(draft)] }),
  yields: (found, { skill }) => ({ folders: found.kind === "edit" ? [new Store(skill).pathOf(found.version.id)] : [] }),
});

async function host(setting: ImproverSetup, stage: Stage, { project }: TaskContext): Promise<Proposal | null> {
  const { skill, name, evals } = setting;
  const store = new Store(skill);
  const before = store.files(setting.draft).set(skill.learningFile, plainFile(setting.learning));
  writeFiles(stage.cwd, before);
  const hidden = hiddenPaths(skill, project);
  const monitor = new ToolMonitor(name, hidden, stage.scratch);
  const result = await stage.call({ skillName: name, hidden, onEvent: (event) => monitor.see(event) });
  if (result.kind === "failed") return null;

  const after = ifReadable(() => readFiles(stage.cwd, ["."]));
  if (!after) return { kind: "refused", summary: "An edit that could not be read.", reason: "it is too large" };
  const edit = editBetween(before, after);
  if (edit.paths.length === 0) return { kind: "none" };

  // The summary is published in learning.md, so it must give no eval away either.
  const said = oneLine(result.reply.replace(/<think>[\s\S]*?(<\/think>|$)/gi, ""), 240);
  const isUsable = said.length >= SHORTEST_SUMMARY && !monitor.peek && !quotesEval(said, "", evals);
  const summary = isUsable ? said : `${describeEdit(edit)}.`;
  const reason = monitor.peek ? "the improver looked outside its folder" : refusalOf(edit, before, after, setting);
  if (reason) return { kind: "refused", summary, reason };

  after.delete(skill.learningFile);
  const version = { id: store.keep(after), text: textOf(after.get(skill.main)) };
  if (setting.versions.includes(version.id)) return { kind: "refused", summary, reason: "it was already tried" };
  // A count of lines teaches a later reader nothing.
  const quotes = isUsable ? [] : quoteChanges(textOf(before.get(skill.main)), version.text);
  return { kind: "edit", id: edit.id, summary: [summary, ...quotes].join(" "), isCut: isCut(edit), version };
}
