import { styled } from "../../../system/terminal.ts";
import { printable } from "../../../system/text.ts";
import { describeRate } from "../memory/effect.ts";
import type { Overview, RuleOverview } from "../result.ts";

const COLOURS = { working: "green", failing: "red", "too early": undefined } as const;
const MISSING_ADVICE =
  "  `pawl reflect` delivers them. A file of the team's reaches another worktree only through git.";
const ID_WIDTH = 12;
const INDENT = " ".repeat(ID_WIDTH + 4);

/** Each rule with what became of its pattern, then what waits for the person. */
export function lessonsView(
  { lessons, corrections, held, missingIn = [] }: Overview,
  stream: NodeJS.WriteStream,
  { global = false },
): string {
  const command = (action: string, id: string): string =>
    `\`pawl lessons ${action} ${id}${global ? " --global" : ""}\``;
  const head = ({ id, rule }: { id: string; rule: string }): string => printable(`  ${id.padEnd(ID_WIDTH)}  ${rule}`);
  const ruleLines = (rule: RuleOverview): string[] => {
    const notes = [
      effectLine(rule, stream),
      ...rule.tried.map((text) => printable(`tried before: ${text}`)),
      !rule.delivered &&
        missingIn.length === 0 &&
        "not with the agent: the next `pawl reflect` delivers it, if it fits the size budget",
      rule.needsPerson && `needs you: mend the cause, reword the rule, or ${command("forget", rule.id)}`,
    ];
    return [head(rule), ...notes.filter(Boolean).map((note) => INDENT + note)];
  };
  const heldLines = held.flatMap((one) => [
    head(one),
    ...(one.replaces ?? []).map((text) => printable(`${INDENT}in place of: ${text}`)),
    `${INDENT}It ${one.why}. ${command("approve", one.id)} or ${command("forget", one.id)}`,
  ]);

  const sections = Object.entries({
    Lessons: lessons.flatMap(ruleLines),
    Corrections: corrections.flatMap(ruleLines),
    "Waiting for your approval": heldLines,
    "Not with the agent in": missingIn.flatMap((folder, index) => [
      printable(`  ${folder}`),
      ...(index === missingIn.length - 1 ? [MISSING_ADVICE] : []),
    ]),
  })
    .filter(([, lines]) => lines.length > 0)
    .map(([heading, lines]) => [styled("bold", heading, stream), ...lines].join("\n"));
  return sections.join("\n\n") || "No rules yet. `pawl reflect` learns them from your agent's logs.";
}

function effectLine({ verdict, before, after, chances }: RuleOverview, stream: NodeJS.WriteStream): string {
  if (!verdict || !before || !after || !chances) return "not measured: no session is known to have met its situation";
  const rates = `${describeRate(before)} before, ${describeRate(after)} after`;
  const relapses = after.hits > 0 ? `; ${chances.broke} broke it, ${chances.failed} kept it and failed anyway` : "";
  return `${styled(COLOURS[verdict], verdict, stream)}: ${rates}${relapses}`;
}
