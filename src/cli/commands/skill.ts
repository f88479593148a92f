import { startRun } from "../../engine/start.ts";
import { DEFAULT_SEED, type Job } from "../../loops/skill/job.ts";
import { skillLoop } from "../../loops/skill/skill.ts";
import { adopt, undo } from "../../skills/adoption.ts";
import { textOf } from "../../skills/files.ts";
import { locateSkill, type Skill } from "../../skills/skill.ts";
import { Store } from "../../skills/store.ts";
import { PawlError } from "../../system/errors.ts";
import { printable, shellWord } from "../../system/text.ts";
import { attend } from "../attend.ts";
import type { LoopFlags } from "../flags.ts";
import { findSetting } from "../setting.ts";

interface SkillFlags extends LoopFlags {
  measure?: boolean;
  prove?: string;
  adopt?: string;
  undo?: boolean;
  triggers?: boolean;
  maxTrials?: number;
  seed?: number;
  yes?: boolean;
}

const MAX_TRIALS = 5000;

export async function run(typed: string, flags: SkillFlags): Promise<number> {
  const skill = locateSkill(typed);
  if (flags.adopt !== undefined) {
    const { isProven, ...candidate } = await adopt(skill, flags.adopt);
    const reason = `Candidate ${candidate.id} is installed${isProven ? "" : ", and recorded as unproven"}. \`pawl skill ${shellWord(typed)} --undo\` takes it out.`;
    return tell({ reason, adopted: true, proven: isProven, candidates: [candidate] }, flags);
  }
  if (flags.undo) {
    const { id } = await undo(skill);
    return tell({ reason: `Candidate ${id} is undone.`, adopted: false, undone: id }, flags);
  }

  const input = jobOf(skill, typed, flags);
  const { project, config } = await findSetting(flags);
  // Here the flags name who is put on trial.
  if (flags.agent !== undefined) delete config.roles.trial;
  else if (flags.model !== undefined && config.roles.trial)
    config.roles.trial = { ...config.roles.trial, model: flags.model };
  const objective = `${flags.measure ? "measure" : "improve"} ${flags.triggers ? "the triggers of " : ""}${skill.name}`;
  return attend((observer) => startRun(skillLoop, { project, config, objective, input }, observer), flags);
}

function jobOf(skill: Skill, typed: string, flags: SkillFlags): Job {
  const { triggers = false, measure = false, yes = false, maxTrials = null, seed = DEFAULT_SEED } = flags;
  if (triggers && skill.isWorkflow) {
    throw new PawlError(
      "usage",
      "--triggers needs a skill's folder: a single file is invoked, and never fires by itself.",
    );
  }
  if ((maxTrials ?? 0) > MAX_TRIALS) throw new PawlError("usage", `--max-trials may be at most ${MAX_TRIALS}.`);
  const job = {
    skill,
    typed,
    ofTriggers: triggers,
    onlyMeasures: measure,
    retest: null,
    maxTrials,
    seed,
    trustsDrafts: yes,
  };
  if (flags.prove === undefined) return job;

  const store = new Store(skill);
  const saved = store.candidate(flags.prove);
  const text = textOf(store.files(saved.id).get(skill.main));
  // Another split would test the candidate on evals that its improver saw.
  return { ...job, seed: saved.seed, ofTriggers: saved.ofTriggers, retest: { ...saved, text } };
}

function tell(result: { reason: string } & Record<string, unknown>, { json }: SkillFlags): number {
  console.log(json ? JSON.stringify({ loop: "skill", status: "done", ...result }) : printable(result.reason));
  return 0;
}
