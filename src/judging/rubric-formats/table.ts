import { type Draft, type Refuse, truthOf, weightOf } from "./draft.ts";
import { draftOf } from "./notes.ts";

const DIVIDER = /^(?=.*\|)[\s|:]*-[\s|:-]*$/;
/** Tells a table of criteria from another, such as a key to the grades. */
const OF_CRITERIA = /criteri|requirement|weight|check/i;
const COLUMNS = { weight: /^(weight|points?\b|pts|%)/i, required: /^(required|mandatory|must)/i, id: /^id$/i };
const COUNTER = /^(#|no\.?)$/i;

/** The criteria of each table, a row each. Columns that hold no setting make up the text. */
export function tableDrafts(lines: readonly string[], refuse: Refuse): Draft[] {
  const drafts: Draft[] = [];
  let header: string[] | undefined;
  for (const [index, line] of lines.entries()) {
    const above = lines[index - 1] ?? "";
    if (!line.includes("|")) header = undefined;
    // An indented table is part of the item above it.
    else if (DIVIDER.test(line)) header = /^ ?\S/.test(above) && OF_CRITERIA.test(above) ? cellsOf(above) : undefined;
    else if (header) drafts.push(rowDraft(index + 1, header, cellsOf(line), refuse));
  }
  return drafts.filter(({ text }) => !/^\**total\**$/i.test(text));
}

function rowDraft(line: number, header: string[], cells: string[], refuse: Refuse): Draft {
  const names = header.map(plain);
  const cell = (column: RegExp): string => plain(cells[names.findIndex((name) => column.test(name))] ?? "");
  const isText = (name = ""): boolean => ![...Object.values(COLUMNS), COUNTER].some((column) => column.test(name));
  const draft = draftOf(line, cells.filter((text, index) => text !== "" && isText(names[index])).join(": "), refuse);
  const [weight, required, id] = [cell(COLUMNS.weight), cell(COLUMNS.required), cell(COLUMNS.id)];
  if (weight && Number.isNaN(weightOf(weight))) refuse(line, `"${weight}" gives no number for the weight.`);
  const isTicked =
    /^(x$|[✓✔✅]|required$)/i.test(required) || (/^[✗✘❌]|^optional$/i.test(required) ? false : undefined);
  if (weight) draft.weight = weightOf(weight);
  if (required) draft.required = isTicked ?? truthOf(required) ?? refuse(line, `"${required}" is not yes or no.`);
  return id ? { ...draft, id } : draft;
}

function cellsOf(row: string): string[] {
  return row
    .trim()
    .replace(/^\||(?<!\\)\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.replaceAll("\\|", "|").trim());
}

/** Without emphasis, and empty for the dash that stands for nothing. */
function plain(cell: string): string {
  return cell.replace(/[*`]|^[-–—]$/g, "");
}
