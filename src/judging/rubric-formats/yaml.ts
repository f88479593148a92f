import { isMap, isNode, isScalar, isSeq } from "yaml";
import { parseYaml } from "../../system/yaml.ts";
import { type Draft, type Refuse, truthOf, weightOf } from "./draft.ts";

const TEXT_KEYS = ["text", "name", "title", "criterion", "description"];

/** Reads `criteria: [{id, text, weight, required}]`, the bare list, or a map by id. A criterion may be just its text. */
export function yamlDrafts(source: string, refuse: Refuse): Draft[] {
  // Every value stays text, so that an id such as 1.10 is not taken for a number.
  const { document, error, lineAt } = parseYaml(source, { schema: "failsafe" });
  if (error) refuse(lineAt(error.pos[0]), `this is not valid YAML. ${error.message}.`);
  const { contents } = document;
  const lineOf = (node: unknown): number => lineAt((isNode(node) && node.range?.[0]) || 0);

  const list = isMap(contents) ? contents.items.find(({ key }) => /^criteria$/i.test(String(key)))?.value : contents;
  const draftOf = (item: unknown, start: Omit<Draft, "text">): Draft => {
    const draft: Draft = { ...start, text: textOf(item) ?? "" };
    for (const pair of isMap(item) ? item.items : []) {
      const [key, line] = [String(pair.key).toLowerCase(), lineOf(pair.key)];
      const value = textOf(pair.value) ?? refuse(line, `"${key}" takes one value.`);
      if (key === "id") draft.id = value;
      else if (TEXT_KEYS.includes(key)) draft.text = [draft.text, value].filter(Boolean).join(": ");
      else if (key !== "weight" && key !== "required") refuse(line, `unknown key "${key}".`);
      else if (value === "") continue;
      else if (key === "required") draft.required = truthOf(value) ?? refuse(line, `"${value}" is not true or false.`);
      else if (weightOf(value) >= 0) draft.weight = weightOf(value);
      else refuse(line, `a weight is a number from 0 up, and "${value}" is not.`);
    }
    return draft;
  };
  if (isSeq(list)) return list.items.map((item) => draftOf(item, { line: lineOf(item) }));
  // Such a key shows a single criterion that lacks its dash.
  if (isMap(list) && !list.has("text") && !list.has("weight")) {
    return list.items.map(({ key, value }) => draftOf(value, { line: lineOf(key), id: String(key) }));
  }
  return isMap(list) || textOf(list) ? refuse(lineOf(list), "the criteria must be a list.") : [];
}

function textOf(node: unknown): string | undefined {
  return isScalar(node) ? String(node.value ?? "").trim() : undefined;
}
