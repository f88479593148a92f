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
import type { SandboxRules } from "../../system/sandbox/sandbox.ts";
import { clip } from "../../system/text.ts";
import { copyProject } from "../../workspace/project-copy.ts";
import type { ProcessBounds } from "../../workspace/worktree.ts";
import { type CommandResult, runInTrial } from "./evals/eval-command.ts";
import type { ReadyEval } from "./evals/fixtures.ts";
import { collectOutputs, listFiles, type TrialOutput } from "./evals/outputs.ts";
import type { ExaminedSkill, SkillVersion } from "./source/examine.ts";
import { writeFiles } from "./source/files.ts";
import { frontMatterOf } from "./source/front-matter.ts";
import { EVALS_FOLDER, type Skill } from "./source/skill.ts";
import { Store } from "./store/store.ts";
import { answerPaths, hiddenPaths, ToolMonitor } from "./tool-monitor.ts";
import prompt from "./trial.md";

/** One eval, to be run once in one arm. */
export interface TrialSpec {
  eval: ReadyEval;
  /** None in the arm without the skill. */
  version: SkillVersion | null;
}

/** What one agent did with one eval. */
export interface TrialResult {
  /** Why it says nothing about the skill, if it does not. */
  fault: { by: "outage" | "timeout" | "check" | "peeking"; reason: string } | null;
  reply: string;
  /** Its tool calls, less those that would tell its arm. */
  actions: string[];
  outputs: TrialOutput[];
  outputsFolder: string;
  check: CommandResult | null;
  /** `null` where the agent does not tell. */
  usedSkill: boolean | null;
  tokens: number;
  costUsd: number | null;
  onSubscription?: boolean;
  ms: number;
  toolCalls: number;
  failedCommands: number;
}

interface TrialSetup {
  skill: Skill;
  name: string;
  eval: ReadyEval;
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

/** Failures that cost one trial. Any other is the engine's to wait out, or to end the run for. */
const MISHAPS: FailureKind[] = ["crash", "overload", "timeout", "context-too-long"];
const MAX_REPLY_LENGTH = 16_000;

export function runTrialCall(
  run: Run,
  key: string,
  { eval: theEval, version }: TrialSpec,
  skill: Skill,
  { name, material }: ExaminedSkill,
): Promise<TrialResult> {
  const request = skill.isWorkflow && version ? expanded(version.text, theEval.prompt) : theEval.prompt;
  const facts = { request, files: theEval.fixtures.map(({ to }) => to) };
  const setting = { skill, name, eval: theEval, version: version?.id ?? null, material };
  return run.callIn(key, trialRole, facts, trialVenue, setting);
}

/** A workflow as its CLI would expand it. */
function expanded(text: string, request: string): string {
  const body = frontMatterOf(text).body.trim();
  return body.includes("$ARGUMENTS") ? body.replaceAll("$ARGUMENTS", () => request) : `${body}\n\n${request}`;
}

export const trialVenue = defineVenue<TrialSetup, TrialResult>("trial", host, {
  luggage({ skill, eval: theEval, version, material }) {
    // Only the person's machine knows where in the project the answers lie, which a copy must leave out.
    if (theEval.commit) return undefined;
    const folders = [material, ...(version ? [version] : [])].map((id) => new Store(skill).pathOf(id));
    return { folders, ownPaths: [skill.path, join(skill.folder, EVALS_FOLDER)] };
  },
});

async function host(setting: TrialSetup, stage: Stage, context: TaskContext): Promise<TrialResult | null> {
  const { skill, name, eval: theEval, version } = setting;
  const hidden = hiddenPaths(skill, context.project);
  await setUpFolder(setting, hidden, stage, context);
  if (version) writeFiles(join(stage.skills, name), new Store(skill).files(version));

  const before = listFiles(stage.cwd);
  const monitor = new ToolMonitor(name, hidden, stage.scratch);
  const started = performance.now();
  const result = await stage.call({
    skillName: name,
    hidden,
    onEvent: (event) => monitor.see(event),
    // An agent may look around for any time before it loads a skill, so only the end of its work shows that it did not.
    hasSeenEnough: () => theEval.shouldTrigger !== null && monitor.sawUse,
  });
  const ms = Math.round(performance.now() - started);
  if (result.kind === "failed" && !MISHAPS.includes(result.failure.kind)) return null;

  const outputsFolder = join(stage.transcripts, "outputs");
  const outputs = collectOutputs(stage.cwd, before, outputsFolder);
  const check = result.kind === "answered" ? await runCheck(setting, stage, context) : null;
  return {
    fault: faultOf(result, monitor, check),
    reply: result.kind === "answered" ? clip(monitor.blinded(result.reply).trim(), MAX_REPLY_LENGTH) : "",
    actions: monitor.actions,
    outputs,
    outputsFolder,
    check,
    usedSkill: version !== null && (skill.isWorkflow || monitor.sawUse || (stage.tellsTools ? false : null)),
    costUsd: result.usage.costUsd,
    onSubscription: result.usage.onSubscription,
    tokens: result.usage.inputTokens + result.usage.outputTokens,
    ms,
    toolCalls: monitor.toolCalls,
    failedCommands: monitor.failedCommands,
  };
}

/** What both arms start from. */
async function setUpFolder(setting: TrialSetup, hidden: string[], stage: Stage, context: TaskContext): Promise<void> {
  const { skill, name, eval: theEval, material } = setting;
  const { project, config } = context;
  if (theEval.commit) {
    // Where the skill is the whole project, its folder cannot be left out.
    await copyProject(project, theEval.commit, stage.cwd, {
      paths: [...hidden, ...answerPaths(skill)],
      skillName: name,
    });
    if (
      config.setup &&
      (await runInTrial("setup", config.setup, stage, boundsIn(stage, context, { hidden }))).kind !== "passed"
    ) {
      throw new PawlError("surroundings", `\`setup\` failed in a copy of the project. See ${stage.transcripts}.`);
    }
  }
  for (const { from, to } of theEval.fixtures) {
    const files = [...new Store(skill).files(material, [from])];
    writeFiles(stage.cwd, new Map(files.map(([path, file]) => [to + path.slice(from.length), file])));
  }
}

async function runCheck(setting: TrialSetup, stage: Stage, context: TaskContext): Promise<CommandResult | null> {
  const { skill, eval: theEval, material } = setting;
  if (!theEval.check) return null;
  const evalsFolder = join(new Store(skill).pathOf(material), EVALS_FOLDER);
  const env = { PAWL_REPLY: join(stage.transcripts, "reply.md"), PAWL_EVALS: evalsFolder };
  return runInTrial(
    "check",
    theEval.check,
    { ...stage, env },
    boundsIn(stage, context, { readable: Object.values(env) }),
  );
}

function boundsIn(
  { cwd }: Stage,
  { timeoutMs, signal, sandbox }: TaskContext,
  rules: Partial<SandboxRules>,
): ProcessBounds {
  return { timeoutMs, signal, sandbox: sandbox?.with({ ...rules, writable: [cwd] }) ?? null };
}

function faultOf(result: CallResult, { peek }: ToolMonitor, check: CommandResult | null): TrialResult["fault"] {
  if (result.kind === "failed") {
    const { kind, message } = result.failure;
    return { by: kind === "timeout" ? kind : "outage", reason: message };
  }
  if (peek) return { by: "peeking", reason: `the agent looked outside its folder: ${peek}` };
  return check?.kind === "broken" ? { by: "check", reason: `its check could not run: ${check.reason}` } : null;
}
