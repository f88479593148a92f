import { WORKFLOWS } from "../../../checks/guard/patterns.ts";
import { optionName } from "../../../command/flags.ts";
import { chooseIssues, issuesNamedBy, warnOfUnreadIssue } from "../../../command/issues.ts";
import { findBase, startOfIssues, warnOfUnpushed } from "../../../command/pull-request.ts";
import type { PlanFor, QueuePlan } from "../../../command/request.ts";
import { LIMIT_FLAGS } from "../../../command/shared-flags.ts";
import { requireSandboxForPullRequest } from "../../../engine/sandbox.ts";
import type { GoalOptions } from "../command.ts";
import type { goalLoop } from "../loop.ts";
import type { GoalFields } from "../result.ts";
import { objectiveOf } from "./issue-objective.ts";

type GoalPlan = PlanFor<typeof goalLoop>;

/** These say nothing of an issue's work that its objective does not. */
const OF_THE_COMMAND: (keyof GoalOptions)[] = ["issue", "label", "pr", "file", "cwd", "json", "detach"];

/** What `--issue`, `--label`, an objective that names issues, and `--pr` make of a plan. */
export async function withGitHub(plan: GoalPlan, options: GoalOptions): Promise<GoalPlan | QueuePlan> {
  const { project, config, objective, input } = plan;
  const inObjective = await issuesNamedBy(project.root, objective);
  // In `--issue 12 15`, the second is the objective.
  const named = [...(options.issue ?? []), ...inObjective];
  const hasIssues = named.length > 0 || options.label !== undefined;
  if (hasIssues && options.pr) requireSandboxForPullRequest(config);
  const base = options.pr ? await findBase(project) : undefined;
  if (!hasIssues) {
    const warnings = [...warnOfUnreadIssue(objective), ...(base ? await warnOfUnpushed(base) : [])];
    return { ...plan, pr: base?.footing, warnings };
  }

  const start = base && (await startOfIssues(project, base));
  const { issues, repository, warnings } = await chooseIssues(project.root, named, options.label, base?.repository);
  const { rules } = input;
  const guarded = { ...input, rules: { ...rules, protect: [...rules.protect, ...WORKFLOWS] } };
  return {
    kind: "queue",
    each: { ...plan, input: guarded, pr: start?.footing, inherited: start?.inherited },
    issues,
    isSingle: issues.length === 1 && options.label === undefined,
    repository,
    objectiveOf: (issue) => objectiveOf(issue, inObjective.length > 0 ? "" : objective),
    ...divided(options),
    fields: { tested: rules.checks.length > 0 || rules.holdout !== null } satisfies GoalFields,
    warnings: [...warnings, ...(start?.warnings ?? [])],
  };
}

function divided(options: GoalOptions): Pick<QueuePlan, "amendments" | "fixed"> {
  const { allowFailing, allowOldFailures, sandbox, referee } = options;
  const amendments = { allowFailing, allowOldFailures, sandbox };
  const mayDiffer = [...Object.keys(amendments), ...Object.keys(LIMIT_FLAGS).map(optionName), ...OF_THE_COMMAND];
  const fixed = Object.fromEntries(Object.entries(options).filter(([name]) => !mayDiffer.includes(name)));
  return { amendments: { ...amendments, referee }, fixed };
}
