import { printable } from "../../system/text.ts";
import { diagnose } from "../doctor/diagnose.ts";
import { formatLine } from "../views/style.ts";

const TONES = { ok: "good", warning: "warning", problem: "bad" } as const;

export async function run(flags: { call?: boolean; agent?: string; json?: boolean }): Promise<number> {
  const diagnoses = await diagnose(flags);
  const isHealthy = diagnoses.every(({ level }) => level !== "problem");
  if (flags.json) console.log(JSON.stringify({ ok: isHealthy, diagnoses }));
  for (const { level, subject, text, fix } of flags.json ? [] : diagnoses) {
    console.log(formatLine({ tone: TONES[level], text: printable(`${subject}: ${text}`) }, process.stdout));
    for (const line of printable(fix ?? "")
      .split("\n")
      .filter(Boolean))
      console.log(`      ${line}`);
  }
  return isHealthy ? 0 : 1;
}
