// An agent for any role: it touches one file, or gives the first reply that fits the schema.
import { readFileSync, writeFileSync } from "node:fs";

function replyFor({ type, properties = {}, enum: choices }, name) {
  if (choices) return choices[0];
  if (type === "object")
    return Object.fromEntries(Object.entries(properties).map(([key, part]) => [key, replyFor(part, key)]));
  const ids = name === "criteria" && schema.properties.criteria.items.properties.id.enum;
  if (ids) return ids.map((id) => ({ id, met: "yes", evidence: "" }));
  return { array: [], boolean: true }[type] ?? "";
}

const schema = process.env.PAWL_SCHEMA && JSON.parse(readFileSync(process.env.PAWL_SCHEMA, "utf8"));
if (process.env.PAWL_ROLE === "builder") writeFileSync(`work-${process.pid}.txt`, "work\n");
console.log(schema ? JSON.stringify(replyFor(schema)) : "Done.");
