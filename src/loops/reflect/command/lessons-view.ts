import { styled } from "../../../system/terminal.ts";
import { printable } from "../../../system/text.ts";
import { describeRate } from "../memory/effect.ts";
import type { Overview, RuleOverview } from "../result.ts";

const COLOURS = { working: "green", failing: "red", "too early": undefined } as const;
const ID_WIDTH = 12;
const INDENT = " ".repeat(ID_WIDTH + 4);

/** Each rule with what became of its pattern, then what waits for the person. */
export function lessonsView(
  { lessons, corrections, held }: Overview,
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
      !rule.delivered && "not with the agent: the next `pawl reflect` delivers it, if it fits the size budget",
      rule.needsPerson && `needs you: mend the cause, reword the rule, or ${command("forget", rule.id)}`,
    ];
    return [head(rule), ...notes.filter(Boolean).map((note) => INDENT + note)];
  };
  const heldLines = held.flatMap((one) => [
    head(one),
    `${INDENT}It ${one.why}. ${command("approve", one.id)} or ${command("forget", one.id)}`,
  ]);

  const sections = Object.entries({
    Lessons: lessons.flatMap(ruleLines),
    Corrections: corrections.flatMap(ruleLines),
    "Waiting for your approval": heldLines,
  })
    .filter(([, lines]) => lines.length > 0)
    .map(([heading, lines]) => [styled("bold", heading, stream), ...lines].join("\n"));
  return sections.join("\n\n") || "No rules yet. `pawl reflect` learns them from your agent's logs.";
}

function effectLine({ verdict, before, after }: RuleOverview, stream: NodeJS.WriteStream): string {
  if (!verdict || !before || !after) return "not measured: it is tied to no pattern";
  return `${styled(COLOURS[verdict], verdict, stream)}: ${describeRate(before)} before, ${describeRate(after)} after`;
}
