import { describeRedChecks, describeStanding } from "../../checks/describe.ts";
import { escaped, fenced, markdownTable, oneLine, printable } from "../../system/text.ts";
import type { Entry } from "../events.ts";
import type { RunState } from "../records/state.ts";
import { buildersSection } from "./builders.ts";
import { describeEffort } from "./effort.ts";
import { type Line, narrate } from "./narration.ts";
import { nextCommands } from "./next-commands.ts";

/** The headings above a loop's own sections. */
const BEFORE_DETAILS = /^## (Objective|Next|Checks|Changes to existing tests|Builders)$/;
const STORY = "## What happened";
/** These tell of the machine that the run was on, or of what came after it. */
const LOCAL: Entry["type"][] = [
  "run-started",
  "run-resumed",
  "denied",
  "waiting",
  "held-up",
  "work-salvaged",
  "builders",
  "pull-request",
];
/** Of notices that are advice to the person who typed the command. */
const LOCAL_KEYS = ["baseline/found", "offer"];

/** The text of `report.md`. */
export function reportOf(state: RunState, entries: readonly Entry[], details: string): string {
  const { manifest, ending, branch } = state;
  const next = nextCommands(state).map(({ command, purpose }) => `${command}  # ${purpose}`);
  const own = details.trim();
  return joined([
    ...outcomeOf(state),
    ending?.hint && escaped(oneLine(ending.hint, 2000)),
    describeEffort(state),
    branch && `Branch \`${branch.origin.branch}\`, at \`${branch.checkpoint}\`.`,
    ...(state.standing ? describeRedChecks(state.standing).map(escaped) : []),
    "## Objective",
    manifest.issue ? `${manifest.issue.url}\n\n${fenced(manifest.issue.title)}` : fenced(printable(manifest.objective)),
    next.length > 0 && `## Next\n\n${fenced(next.join("\n"), "sh")}`,
    ...evidenceOf(state, entries),
    buildersSection(state.builders),
    own && !own.startsWith("## ") && "## Details",
    own,
    STORY,
    storyOf(entries.flatMap(narrate).slice(1)),
  ]);
}

/** The same for a reviewer, who has none of the run's commands, refs and records. The story is folded away. */
export function reportForReviewer(state: RunState, entries: readonly Entry[], details: string): string {
  const { issue, objective, run, config } = state.manifest;
  const story = entries.flatMap((entry) => {
    if (LOCAL.includes(entry.type) || (entry.type === "notice" && LOCAL_KEYS.includes(entry.key))) return [];
    const ref = entry.type === "attempt" && entry.ref;
    return narrate(entry).filter(({ list, text }) => list !== "broke" && !(ref && text.includes(ref)));
  });
  const agent = config.agent && state.builders.length === 0 ? `, with agent ${escaped(config.agent)}` : "";
  return joined([
    ...outcomeOf(state),
    // An issue is linked to.
    !issue && `## Objective\n\n${fenced(printable(objective))}`,
    details,
    ...evidenceOf(state, entries),
    `<details>\n<summary>What happened: ${describeEffort(state)}</summary>`,
    `Run ${run}${agent}.`,
    buildersSection(state.builders, { hasRefs: false }),
    storyOf(story),
    "</details>",
  ]);
}

/** The `details` that this report was made with. */
export function detailsIn(report: string): string {
  const lines = report.split("\n");
  let fence: string | undefined;
  const first = lines.findIndex((line) => {
    if (fence === undefined) fence = /^`{3,}/.exec(line)?.[0];
    else if (line === fence) fence = undefined;
    return fence === undefined && line.startsWith("## ") && !BEFORE_DETAILS.test(line);
  });
  return first < 0 ? "" : lines.slice(first, lines.lastIndexOf(STORY)).join("\n").trim();
}

function outcomeOf({ manifest, ending }: RunState): string[] {
  return [`# pawl ${manifest.loop}: ${ending?.status}`, escaped(oneLine(ending?.reason ?? "", 2000))];
}

function evidenceOf({ standing, testChanges }: RunState, entries: readonly Entry[]): (string | false | undefined)[] {
  const checks = (standing?.commands ?? []).map(({ command, state }) => [command, state]);
  const before = entries.find((entry) => entry.type === "baseline")?.standing;
  const changes = [...testChanges].map((line) => `- ${escaped(line)}`);
  return [
    checks.length > 0 && `## Checks\n\n${markdownTable(["Check", "On the result"], checks)}`,
    checks.length > 0 &&
      before &&
      standing &&
      `Before: ${describeStanding(before)}. After: ${describeStanding(standing)}.`,
    changes.length > 0 && `## Changes to existing tests\n\n${changes.join("\n")}`,
  ];
}

function storyOf(lines: readonly Line[]): string {
  return lines
    .map(({ tone, text }) => (tone === "heading" ? `\n### ${escaped(text)}\n` : `- ${escaped(text)}`))
    .join("\n")
    .replaceAll("\n\n\n", "\n\n")
    .trim();
}

function joined(sections: readonly (string | false | null | undefined)[]): string {
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}
