import { z } from "zod";
import { startRun } from "../engine/start.ts";
import { DEFAULT_SEED, type SkillInput } from "../loops/skill/input.ts";
import { skillLoop } from "../loops/skill/loop.ts";
import { textOf } from "../loops/skill/source/files.ts";
import { locateSkill, type Skill } from "../loops/skill/source/skill.ts";
import { Store } from "../loops/skill/store/store.ts";
import { PawlError } from "../system/errors.ts";
import { fromCwd, type Launch, loopOptions, text } from "./options.ts";
import { openProject } from "./project.ts";

export const skillOptions = loopOptions.extend({
  measure: z.boolean().optional(),
  prove: text.optional(),
  triggers: z.boolean().optional(),
  maxTrials: z.int().min(2).optional(),
  seed: z.int().nonnegative().optional(),
  yes: z.boolean().optional(),
});

export type SkillOptions = z.output<typeof skillOptions>;

const MAX_TRIALS = 5000;

export async function prepareSkill(typedPath: string, options: SkillOptions): Promise<Launch> {
  const skill = locateSkill(fromCwd(options, typedPath));
  const input = inputOf(skill, typedPath, options);
  const { project, config } = await openProject(options, "trial");
  const objective = `${options.measure ? "measure" : "improve"} ${options.triggers ? "the triggers of " : ""}${skill.name}`;
  // Only improving goes by rounds.
  const hasRounds = !input.onlyMeasures && !input.retest;
  if (!hasRounds) delete config.limits.maxRounds;
  const loop = hasRounds ? skillLoop : { ...skillLoop, limits: { maxRounds: 0 } };
  return (observer) => startRun(loop, { project, config, objective, input }, observer);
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
