import { type CommandRequest, fromCwd, type Printout, type RunPlan } from "../../../command/request.ts";
import { PawlError } from "../../../system/errors.ts";
import type { SkillOptions } from "../command.ts";
import { DEFAULT_SEED, type SkillInput } from "../input.ts";
import { skillLoop } from "../loop.ts";
import { textOf } from "../source/files.ts";
import { locateSkill, type Skill } from "../source/skill.ts";
import { Store } from "../store/store.ts";
import { adoptByHand, rejectByHand, undoByHand } from "./by-hand.ts";

const MAX_TRIALS = 5000;

export async function prepare(request: CommandRequest<SkillOptions>): Promise<RunPlan<SkillInput> | Printout> {
  const { words, options, openProject } = request;
  const [typedPath = ""] = words;
  const skill = locateSkill(fromCwd(options, typedPath));
  if (options.adopt !== undefined) return adoptByHand(skill, typedPath, options.adopt);
  if (options.reject !== undefined) return rejectByHand(skill, options.reject);
  if (options.undo) return undoByHand(skill);

  const input = inputOf(skill, typedPath, options);
  const { project, config } = await openProject(options, "trial");
  const objective = `${options.measure ? "measure" : "improve"} ${options.triggers ? "the triggers of " : ""}${skill.name}`;
  // Only improving goes by rounds.
  const hasRounds = !input.onlyMeasures && !input.retest;
  if (!hasRounds) delete config.limits.maxRounds;
  const limits = hasRounds ? {} : { maxRounds: 0 };
  return { kind: "run", loop: skillLoop, project, config, objective, input, limits };
}

function inputOf(skill: Skill, typedPath: string, options: SkillOptions): SkillInput {
  const { triggers = false, measure = false, yes = false, maxTrials = null, seed = DEFAULT_SEED } = options;
  const { agent, model } = options;
  if (triggers && skill.isWorkflow) {
    throw new PawlError(
      "usage",
      "--triggers needs a skill's folder: a single file is invoked, and never fires by itself.",
    );
  }
  if ((maxTrials ?? 0) > MAX_TRIALS) throw new PawlError("usage", `--max-trials may be at most ${MAX_TRIALS}.`);
  const input = {
    skill,
    typedPath,
    agentFlags: Object.entries({ "--agent": agent, "--model": model }).flatMap(([flag, name]) =>
      typeof name === "string" ? [flag, name] : [],
    ),
    ofTriggers: triggers,
    onlyMeasures: measure,
    retest: null,
    maxTrials,
    seed,
    trustsDrafts: yes,
  };
  if (options.prove === undefined) return input;

  const store = new Store(skill);
  const saved = store.candidate(options.prove);
  const retest = { ...saved, text: textOf(store.files(saved.id).get(skill.main)) };
  // Another split would test the candidate on evals that its improver saw.
  return { ...input, seed: saved.seed, ofTriggers: saved.ofTriggers, retest };
}
