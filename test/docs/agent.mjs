import { randomUUID } from "node:crypto";

/** An agent for any role: it adds one file, or gives the first reply that fits the schema. */
export function actorIn() {
  return ({ role, schema, write }) => {
    if (role === "builder") write(`work-${randomUUID()}.txt`, "work\n");
    return schema ? replyFor(schema) : "Done.";
  };
}

function replyFor({ type, properties = {}, items, enum: choices }, name) {
  if (choices) return choices[0];
  if (type === "object")
    return Object.fromEntries(Object.entries(properties).map(([key, part]) => [key, replyFor(part, key)]));
  const ids = name === "criteria" && items.properties?.id?.enum;
  if (ids) return ids.map((id) => ({ id, met: "yes", evidence: "" }));
  return { array: [], boolean: true }[type] ?? "";
}
