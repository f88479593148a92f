// A scorer for --deep. It fails every criterion of a share that holds the word BUG, unless the file `mended` exists.
import { appendFileSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export function actorIn(folder) {
  return ({ prompt, schema, read }) => {
    const ids = schema.properties.criteria.items.properties.id.enum;
    const area = /share of the audit: (.*)/.exec(prompt)[1];
    const files = prompt.match(/(?<=^### ).*(?= \(the file)/gm) ?? [];
    appendFileSync(join(folder, "scorers.jsonl"), `${JSON.stringify({ area, ids, files })}\n`);

    const trap = join(folder, "hang");
    if (area === "the whole" && existsSync(trap)) {
      rmSync(trap);
      return sleep(600_000);
    }
    const met = prompt.includes("BUG") && !read("mended") ? "no" : "yes";
    return { criteria: ids.map((id) => ({ id, met, evidence: "Read." })), findings: [] };
  };
}
