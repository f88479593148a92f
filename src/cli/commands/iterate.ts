import { launchOf, planIterate } from "../../library/iterate/iterate.ts";
import type { IterateOptions } from "../../library/iterate/options.ts";
import { describeBudget } from "../../loops/iterate/proof/replays.ts";
import type { Flags } from "../flags.ts";
import { showUnderstanding } from "../iterate/dry-run.ts";
import { answerProposal } from "../iterate/proposal.ts";

type IterateFlags = Flags<IterateOptions> & { dryRun?: boolean; approve?: string; reject?: string };

export async function run(typed: string[], flags: IterateFlags): Promise<number> {
  if (flags.approve !== undefined || flags.reject !== undefined) return answerProposal(typed, flags);
  const plan = await planIterate(typed, flags);
  const { input, understanding } = plan;
  if (flags.dryRun && understanding) return showUnderstanding(understanding, flags);
  if (flags.dryRun && input.mode === "prove") {
    const reason = describeBudget(input.maxTrials, input.replays.length);
    console.log(flags.json ? JSON.stringify({ status: "done", reason }) : reason);
    return 0;
  }
  return (await import("../foreground.ts")).runInForeground(await launchOf(plan), flags);
}
