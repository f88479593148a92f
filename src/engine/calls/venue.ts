import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { AgentEvent, CallResult, Isolation } from "../../agents/agent.ts";
import { installedSkillPaths } from "../../agents/sandbox-rules.ts";
import { inheritedEnvironment } from "../../system/environment.ts";
import type { Sandbox } from "../../system/sandbox/sandbox.ts";
import { inScratchFolder } from "../../system/scratch.ts";
import type { Luggage, Task, TaskContext } from "../task.ts";
import { type CallInput, callAgent, forJournal } from "./agent-call.ts";
import { configuredAgent } from "./casting.ts";

/** The task of a call that works in a folder of its own. With nothing `found`, the engine deals with its failure. */
export type Venue<Setting, Found> = Task<CallInput & { setting: Setting }, { result: CallResult; found: Found | null }>;

/** Empty folders for one call. All but `transcripts` are removed after it. */
export interface Stage {
  /** Holds the next two. */
  scratch: string;
  cwd: string;
  /** The agent has a skill if it is put here, in a folder that `call` is given as `skillName`. */
  skills: string;
  transcripts: string;
  /** Whether the agent reports its tool calls. */
  tellsTools: boolean;
  /** Makes the call, without the person's own skills, instruction files, hooks and servers. */
  call(direction?: Direction): Promise<CallResult>;
}

interface Direction extends Partial<Omit<Isolation, "kit">> {
  onEvent?(event: AgentEvent): void;
  /** Asked after each event. Once it holds, the call is ended and counts as answered with nothing. */
  hasSeenEnough?(): boolean;
}

/** For a venue that may be set up on another machine. */
interface Travel<Setting, Found> {
  luggage(setting: Setting): Luggage | undefined;
  yields?(found: Found, setting: Setting): Luggage;
}

/** `host` sets up the stage, makes the call and reads what it left, in one step: the folder would not outlast it. */
export function defineVenue<Setting, Found>(
  name: string,
  host: (setting: Setting, stage: Stage, context: TaskContext) => Promise<Found | null>,
  travel?: Travel<Setting, Found>,
): Venue<Setting, Found> {
  return {
    name: `call/${name}`,
    identity: ({ question, setting }) => [question, setting],
    luggage: travel && (({ setting }) => travel.luggage(setting)),
    yields: ({ found }, { setting }) => (found && travel?.yields?.(found, setting)) ?? {},
    run: (input, context) =>
      inScratchFolder(async (scratch) => {
        const { kind } = configuredAgent(context.config, input.player.agent, context.project.home);
        const [cwd, skills] = [join(scratch, "work"), join(scratch, "kit", "skills")];
        for (const folder of [cwd, skills]) mkdirSync(folder, { recursive: true });
        const place = {
          scratch,
          cwd,
          skills,
          transcripts: context.transcripts(),
          tellsTools: kind.loadParser !== undefined,
        };

        let result: CallResult | undefined;
        const call = async (direction: Direction = {}): Promise<CallResult> => {
          result = await callInIsolation(input, place, direction, context);
          return result;
        };
        const found = await host(input.setting, { ...place, call }, context);
        if (!result) throw new Error(`The venue "${name}" made no call.`);
        return { result: forJournal(result, input), found };
      }),
  };
}

async function callInIsolation(
  input: CallInput,
  { scratch, cwd, transcripts }: Omit<Stage, "call">,
  { skillName = "given", hidden = [], onEvent, hasSeenEnough }: Direction,
  context: TaskContext,
): Promise<CallResult> {
  const { gitDir } = context.project;
  // The repository, and a skill that is installed, may hold the same files.
  const copies = hidden.length > 0 ? [...(gitDir ? [gitDir] : []), ...installedSkillPaths(skillName)] : [];
  const enough = new AbortController();
  // The first two lead back to the project. A home folder kept in git is not the trial's repository.
  const env = { ...inheritedEnvironment(), OLDPWD: undefined, INIT_CWD: undefined, GIT_CEILING_DIRECTORIES: scratch };
  const site = {
    cwd,
    env,
    folder: transcripts,
    isolation: { skillName, hidden, kit: join(scratch, "kit") },
    confine: (sandbox: Sandbox): Sandbox => sandbox.with({ writable: [scratch], hidden: [...hidden, ...copies] }),
    onEvent(event: AgentEvent): void {
      onEvent?.(event);
      if (hasSeenEnough?.()) enough.abort();
    },
  };
  const { project, ownFolder, config, timeoutMs, showActivity, sandbox } = context;
  const signal = AbortSignal.any([context.signal, enough.signal]);
  const result = await callAgent(input, site, { project, ownFolder, config, timeoutMs, showActivity, signal, sandbox });
  return enough.signal.aborted && result.kind === "failed"
    ? { kind: "answered", reply: "", usage: result.usage }
    : result;
}
