// A scorer for --deep. It fails every criterion of a share that holds the word BUG, unless the file `mended` exists.
import { appendFileSync, existsSync, readFileSync, rmSync } from "node:fs";

const prompt = readFileSync(0, "utf8");
const ids = JSON.parse(readFileSync(process.env.PAWL_SCHEMA, "utf8")).properties.criteria.items.properties.id.enum;
const area = /share of the audit: (.*)/.exec(prompt)[1];
const files = prompt.match(/(?<=^### ).*(?= \(the file)/gm) ?? [];
appendFileSync(`${process.env.HOME}/scorers.jsonl`, `${JSON.stringify({ area, ids, files })}\n`);

const trap = `${process.env.HOME}/hang`;
if (area === "the whole" && existsSync(trap)) {
  rmSync(trap);
  setTimeout(() => {}, 600_000);
} else {
  const met = prompt.includes("BUG") && !existsSync("mended") ? "no" : "yes";
  console.log(JSON.stringify({ criteria: ids.map((id) => ({ id, met, evidence: "Read." })), findings: [] }));
}
