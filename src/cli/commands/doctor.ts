import { printable } from "../../system/text.ts";
import { type DoctorOptions, diagnose } from "../doctor/diagnose.ts";
import type { Diagnosis } from "../doctor/diagnosis.ts";
import { formatLine } from "../views/line.ts";

const TONES = { ok: "good", warning: "warning", problem: "bad" } as const;

export async function run(flags: DoctorOptions & { json?: boolean }): Promise<number> {
  const diagnoses = await diagnose(flags);
  const isHealthy = diagnoses.every(({ level }) => level !== "problem");
  if (flags.json) console.log(JSON.stringify({ ok: isHealthy, diagnoses }));
  else console.log(diagnoses.flatMap(linesOf).join("\n"));
  return isHealthy ? 0 : 1;
}

function linesOf({ level, subject, text, fix = "" }: Diagnosis): string[] {
  const fixLines = printable(fix).split("\n").filter(Boolean);
  return [
    formatLine({ tone: TONES[level], text: printable(`${subject}: ${text}`) }, process.stdout),
    ...fixLines.map((line) => `      ${line}`),
  ];
}
