import { PawlError } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { printable, withPlainSpaces } from "../system/text.ts";
import defaultRubric from "./default-rubric.md";
import { markdownDrafts } from "./rubric-formats/markdown.ts";
import { yamlDrafts } from "./rubric-formats/yaml.ts";

export interface Criterion {
  id: string;
  text: string;
  weight: number;
  /** Unless it is met in full, no score is enough. */
  required: boolean;
}

const MAX_BYTES = 64 * 1024;
const MAX_CRITERIA = 100;

/** The person's rubric, or the one that pawl ships. */
export function readRubric(path: string | undefined): Criterion[] {
  return path === undefined
    ? parseRubric(defaultRubric, "the default rubric")
    : parseRubric(readText(path, MAX_BYTES), path);
}

/** Markdown, or YAML. */
export function parseRubric(source: string, file: string): Criterion[] {
  const refuse = (line: number, problem: string): never => {
    const hint = "A rubric is a Markdown list or table, or YAML: `criteria: [{id, text, weight, required}]`.";
    throw new PawlError("usage", `${file}, line ${line}: ${problem}`, hint);
  };
  const text = withPlainSpaces(printable(source));
  const isYaml = /\.(ya?ml|json)$/i.test(file) || (!/\.(md|markdown)$/i.test(file) && /^criteria:/im.test(text));
  const drafts = isYaml ? yamlDrafts(text, refuse) : markdownDrafts(text, refuse);
  const [first] = drafts;
  if (!first) return refuse(1, "the rubric is empty: it lists no criterion.");
  const excess = drafts[MAX_CRITERIA];
  if (excess) refuse(excess.line, `a rubric holds at most ${MAX_CRITERIA} criteria.`);

  const lines = new Map<string, number>();
  const claim = (what: string, value: string, line: number): void => {
    const earlier = lines.get(`${what} ${value.toLowerCase()}`);
    if (earlier) refuse(line, `the ${what} "${value}" is already on line ${earlier}.`);
    lines.set(`${what} ${value.toLowerCase()}`, line);
  };
  const ownIds = new Set(drafts.map(({ id }) => id?.toLowerCase()));
  const criteria = drafts.map(({ line, id, text, weight = 1, required = false }, index) => {
    if (text === "") refuse(line, "this criterion has no text.");
    if (!(weight >= 0 && weight <= 1e6))
      refuse(line, `a weight is a number from 0 to a million, and ${weight} is not.`);
    if (id) claim("id", id, line);
    claim("criterion", text, line);
    let free = `c${index + 1}`;
    while (ownIds.has(free)) free += "x";
    return { id: id || free, text, weight, required };
  });
  if (criteria.every(({ weight }) => weight === 0)) refuse(first.line, "every weight is 0, so nothing can be scored.");
  return criteria;
}
