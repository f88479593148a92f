import { describeRedChecks } from "../../checks/describe.ts";
import { escaped, fenced, markdownTable, oneLine, printable } from "../../system/text.ts";
import type { Entry } from "../events.ts";
import type { RunState } from "../records/state.ts";
import { buildersSection } from "./builders.ts";
import { describeEffort } from "./effort.ts";
import { narrate } from "./narration.ts";
import { nextCommands } from "./next-commands.ts";

/** The text of `report.md`. */
export function reportOf(state: RunState, entries: readonly Entry[], details: string): string {
  const { manifest, ending, branch, testChanges } = state;
  const story = entries
    .flatMap(narrate)
    .slice(1)
    .map(({ tone, text }) => (tone === "heading" ? `\n### ${escaped(text)}\n` : `- ${escaped(text)}`));
  const next = nextCommands(state).map(({ command, purpose }) => `${command}  # ${purpose}`);
  const checks = (state.standing?.commands ?? []).map(({ command, state }) => [command, state]);
  const sections = [
    `# pawl ${manifest.loop}: ${ending?.status}`,
    escaped(oneLine(ending?.reason ?? "", 2000)),
    ending?.hint && escaped(oneLine(ending.hint, 2000)),
    describeEffort(state),
    branch && `Branch \`${branch.origin.branch}\`, at \`${branch.checkpoint}\`.`,
    ...(state.standing ? describeRedChecks(state.standing).map(escaped) : []),
    "## Objective",
    // An issue may be longer than a pull request can be, and would push the evidence out of it.
    manifest.issue ? `${manifest.issue.url}\n\n${fenced(manifest.issue.title)}` : fenced(printable(manifest.objective)),
    next.length > 0 && `## Next\n\n${fenced(next.join("\n"), "sh")}`,
    checks.length > 0 && `## Checks\n\n${markdownTable(["Check", "On the result"], checks)}`,
    testChanges.size > 0 &&
      `## Changes to existing tests\n\n${[...testChanges].map((line) => `- ${escaped(line)}`).join("\n")}`,
    buildersSection(state.builders),
    details.trim(),
    "## What happened",
    story.join("\n").replaceAll("\n\n\n", "\n\n"),
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}
