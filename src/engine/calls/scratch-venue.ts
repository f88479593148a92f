import type { CallResult } from "../../agents/agent.ts";
import { NO_USAGE } from "../../agents/usage.ts";
import type { Environment } from "../../system/process.ts";
import type { Worktree } from "../../workspace/worktree.ts";
import type { TaskContext } from "../task.ts";
import { callAgent, siteInWorktree } from "./agent-call.ts";
import { aimedAtWorktree } from "./project-paths.ts";
import type { Venue } from "./venue.ts";

/** A scratch copy of the call's commit, with its dependencies. */
export interface ScratchStage {
  worktree: Worktree;
  transcripts: string;
  /** Makes the call there, with more variables and more folders that it may write. */
  call(env: Environment, writable: string[]): Promise<void>;
}

/**
 * For a scratch role that needs something around it, such as a running app. `host` sets that up, makes the call and
 * reads what it left. A host that makes no call gives the reason, and the call counts as crashed.
 */
export function defineScratchVenue<Setting, Found extends object>(
  name: string,
  host: (setting: Setting, stage: ScratchStage, context: TaskContext) => Promise<Found | string>,
): Venue<Setting, Found> {
  return {
    name: `call/${name}`,
    identity: ({ question, setting }) => [question, setting],
    luggage: ({ question: { at } }) => (at && "commit" in at ? { commits: [at.commit] } : undefined),
    async run(input, context) {
      const { at } = input.question;
      if (!at || !("commit" in at)) throw new Error(`The venue "${name}" needs a commit.`);
      return context.workspace.borrow("scratch", at.commit, async (worktree) => {
        const transcripts = context.transcripts();
        let result: CallResult | undefined;
        const call: ScratchStage["call"] = async (env, writable) => {
          const site = siteInWorktree(worktree, context, transcripts, { env, writable });
          const prompt = aimedAtWorktree(input.question, context.project.root, worktree.root);
          result = await callAgent({ ...input, question: { ...input.question, prompt } }, site, context);
        };
        const problem = await worktree.setUp(at.commit, context);
        const found = problem ?? (await host(input.setting, { worktree, transcripts, call }, context));
        if (result && typeof found !== "string") return { result, found };
        return {
          result: { kind: "failed", usage: NO_USAGE, failure: { kind: "crash", message: `${found}` } },
          found: null,
        };
      });
    },
  };
}
