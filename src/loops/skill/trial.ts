import { join } from "node:path";
import {
  type CallResult,
  defineVenue,
  type FailureKind,
  PawlError,
  type Role,
  type Run,
  type Stage,
  type TaskContext,
} from "../../api.ts";
import { type CheckResult, runInTrial } from "../../skills/check.ts";
import type { Examination, Version } from "../../skills/examine.ts";
import { writeFiles } from "../../skills/files.ts";
import type { ReadyEval } from "../../skills/fixtures.ts";
import { collectOutputs, listFiles, type Output } from "../../skills/outputs.ts";
import { EVALS_FOLDER, type Skill } from "../../skills/skill.ts";
import { Store } from "../../skills/store.ts";
import { clip } from "../../system/text.ts";
import { copyProject } from "../../workspace/project-copy.ts";
import prompt from "./trial.md";
import { answerPaths, hiddenPaths, Witness } from "./witness.ts";

/** What one agent did with one eval. */
export interface Performance {
  /** Why it says nothing about the skill, if it does not. */
  fault: { by: "outage" | "timeout" | "check" | "peeking"; reason: string } | null;
  reply: string;
  /** Its tool calls, less those that would tell its arm. */
  actions: string[];
  outputs: Output[];
  outputsFolder: string;
  check: CheckResult | null;
  /** `null` where the agent does not tell. */
  usedSkill: boolean | null;
  tokens: number;
  costUsd: number | null;
  ms: number;
  toolCalls: number;
  failedCommands: number;
}

interface Setting {
  skill: Skill;
  name: string;
  task: ReadyEval;
  /** Ids in the store. */
  version: string | null;
  material: string;
}

export const trialRole: Role<{ request: string; files: string[] }> = {
  name: "trial",
  access: "write",
  isMeasured: true,
  prompt,
};

/** An agent that wants a skill reaches for it at once, so a trial of a trigger need not see the task through. */
const TRIGGER_PATIENCE = 4;
/** Failures that cost one trial. Any other is the engine's to wait out, or to end the run for. */
const MISHAPS: FailureKind[] = ["crash", "overload", "timeout", "context-too-long"];
const MAX_REPLY_LENGTH = 16_000;

export function perform(
  run: Run,
  key: string,
  { task, version }: { task: ReadyEval; version: Version | null },
  skill: Skill,
  { name, material }: Examination,
): Promise<Performance> {
  const request = skill.isWorkflow && version ? invoked(version.text, task.prompt) : task.prompt;
  const facts = { request, files: task.fixtures.map(({ to }) => to) };
  return run.callIn(key, trialRole, facts, trialVenue, { skill, name, task, version: version?.id ?? null, material });
}

/** A workflow as its CLI would expand it. */
function invoked(text: string, request: string): string {
  const body = text.replace(/^---\n[\s\S]*?\n---\n/, "").trim();
  return body.includes("$ARGUMENTS") ? body.replaceAll("$ARGUMENTS", () => request) : `${body}\n\n${request}`;
}

export const trialVenue = defineVenue<Setting, Performance>("trial", host, {
  luggage({ skill, task, version, material }) {
    // Only the person's machine knows where in the project the answers lie, which a copy must leave out.
    if (task.commit) return undefined;
    const folders = [material, ...(version ? [version] : [])].map((id) => new Store(skill).pathOf(id));
    return { folders, ownPaths: [skill.path, join(skill.folder, EVALS_FOLDER)] };
  },
});

async function host(setting: Setting, stage: Stage, context: TaskContext): Promise<Performance | null> {
  const { skill, name, task, version } = setting;
  const hidden = hiddenPaths(skill, context.project);
  await furnish(setting, hidden, stage, context);
  if (version) writeFiles(join(stage.skills, name), new Store(skill).files(version));

  const before = listFiles(stage.cwd);
  const witness = new Witness(name, hidden, stage.scratch);
  const started = performance.now();
  const result = await stage.call({
    skillName: name,
    hidden,
    onEvent: (event) => witness.see(event),
    hasSeenEnough: () => task.shouldTrigger !== null && (witness.sawUse || witness.toolCalls >= TRIGGER_PATIENCE),
  });
  const ms = Math.round(performance.now() - started);
  if (result.kind === "failed" && !MISHAPS.includes(result.failure.kind)) return null;

  const outputsFolder = join(stage.transcripts, "outputs");
  const outputs = collectOutputs(stage.cwd, before, outputsFolder);
  const check = result.kind === "answered" ? await runCheck(setting, stage, context) : null;
  return {
    fault: faultOf(result, witness, check),
    reply: result.kind === "answered" ? clip(witness.blinded(result.reply).trim(), MAX_REPLY_LENGTH) : "",
    actions: witness.actions,
    outputs,
    outputsFolder,
    check,
    usedSkill: version !== null && (skill.isWorkflow || witness.sawUse || (stage.tellsTools ? false : null)),
    costUsd: result.usage.costUsd,
    tokens: result.usage.inputTokens + result.usage.outputTokens,
    ms,
    toolCalls: witness.toolCalls,
    failedCommands: witness.failedCommands,
  };
}

/** What both arms start from. */
async function furnish(setting: Setting, hidden: string[], stage: Stage, context: TaskContext): Promise<void> {
  const { skill, name, task, material } = setting;
  const { project, config } = context;
  if (task.commit) {
    // Where the skill is the whole project, its folder cannot be left out.
    await copyProject(project, task.commit, stage.cwd, { paths: [...hidden, ...answerPaths(skill)], skillName: name });
    if (config.setup && (await runInTrial("setup", config.setup, stage, context)).kind !== "passed") {
      throw new PawlError("surroundings", `\`setup\` failed in a copy of the project. See ${stage.transcripts}.`);
    }
  }
  for (const { from, to } of task.fixtures) {
    const files = [...new Store(skill).files(material, [from])];
    writeFiles(stage.cwd, new Map(files.map(([path, file]) => [to + path.slice(from.length), file])));
  }
}

async function runCheck(setting: Setting, stage: Stage, context: TaskContext): Promise<CheckResult | null> {
  const { skill, task, material } = setting;
  if (!task.check) return null;
  const evalsFolder = join(new Store(skill).pathOf(material), EVALS_FOLDER);
  const env = { PAWL_REPLY: join(stage.transcripts, "reply.md"), PAWL_EVALS: evalsFolder };
  return runInTrial("check", task.check, { ...stage, env }, context);
}

function faultOf(result: CallResult, { peek }: Witness, check: CheckResult | null): Performance["fault"] {
  if (result.kind === "failed") {
    const { kind, message } = result.failure;
    return { by: kind === "timeout" ? kind : "outage", reason: message };
  }
  if (peek) return { by: "peeking", reason: `the agent looked outside its folder: ${peek}` };
  return check?.kind === "broken" ? { by: "check", reason: `its check could not run: ${check.reason}` } : null;
}
