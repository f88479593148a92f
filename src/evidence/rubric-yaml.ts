import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { type Draft, type Refuse, truthOf, weightOf } from "./rubric-draft.ts";

/** Reads `criteria: [{id, text, weight, required}]`, or the bare list. A criterion may be just its text. */
export function yamlDrafts(source: string, refuse: Refuse): Draft[] {
  const lineCounter = new LineCounter();
  // Every value stays text, so that an id such as 1.10 is not taken for a number.
  const { contents, errors } = parseDocument(source, { lineCounter, schema: "failsafe", prettyErrors: false });
  const [error] = errors;
  if (error) refuse(lineCounter.linePos(error.pos[0]).line, `this is not valid YAML. ${error.message}.`);
  const lineOf = (node: unknown): number => lineCounter.linePos((isNode(node) && node.range?.[0]) || 0).line;

  const list = isMap(contents) ? contents.items.find(({ key }) => /^criteria$/i.test(String(key)))?.value : contents;
  if (!isSeq(list)) return textOf(list) ? refuse(lineOf(list), "the criteria must be a list.") : [];
  return list.items.map((item) => {
    const draft: Draft = { line: lineOf(item), text: textOf(item) ?? "" };
    for (const pair of isMap(item) ? item.items : []) {
      const [key, line] = [String(pair.key).toLowerCase(), lineOf(pair.key)];
      const value = textOf(pair.value) ?? refuse(line, `"${key}" takes one value.`);
      if (key === "id" || key === "text") draft[key] = value;
      else if (key !== "weight" && key !== "required") refuse(line, `unknown key "${key}".`);
      else if (value === "") continue;
      else if (key === "required") draft.required = truthOf(value) ?? refuse(line, `"${value}" is not true or false.`);
      else if (weightOf(value) >= 0) draft.weight = weightOf(value);
      else refuse(line, `a weight is a number from 0 up, and "${value}" is not.`);
    }
    return draft;
  });
}

function textOf(node: unknown): string | undefined {
  return isScalar(node) ? String(node.value ?? "").trim() : undefined;
}
