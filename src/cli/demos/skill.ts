import { cpSync } from "node:fs";
import { join } from "node:path";
import { startRun } from "../../engine/start.ts";
import { DEFAULT_SEED, type SkillInput } from "../../loops/skill/input.ts";
import { skillLoop } from "../../loops/skill/loop.ts";
import { locateSkill } from "../../loops/skill/source/skill.ts";
import { runInForeground } from "../foreground.ts";
import { DEMO_FILES, scriptedSetting } from "./demo.ts";

const INTRODUCTION = `This is pawl's real engine on a small bundled skill. The agent is scripted: no model is called, no key is needed.
Its improver will paste in an answer, add a pep talk, fit the examples that it sees, and at last find the real rule.
`;

export function run(scratchFolder: string, { json = false }): Promise<number> {
  const root = join(scratchFolder, "blog");
  cpSync(join(DEMO_FILES, "skill", "slugs"), join(root, "slugs"), { recursive: true });
  const input: SkillInput = {
    skill: locateSkill(join(root, "slugs")),
    typedPath: "slugs",
    agentFlags: [],
    ofTriggers: false,
    onlyMeasures: false,
    retest: null,
    maxTrials: 140,
    seed: DEFAULT_SEED,
    trustsDrafts: false,
  };
  const request = { ...scriptedSetting(root, "skill/agent.mjs"), objective: "improve slugs", input };

  (json ? console.error : console.log)(INTRODUCTION);
  const next = [{ command: "pawl skill DIR --measure", purpose: "see whether a skill of yours helps your agent" }];
  return runInForeground((observer) => startRun(skillLoop, request, observer), { json }, { next });
}
