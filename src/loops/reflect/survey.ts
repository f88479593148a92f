import type { Task } from "../../api.ts";
import { type Digest, digestOf } from "./digest.ts";
import { scanLogs } from "./logs/scan.ts";
import { readFlags } from "./memory/flags.ts";
import { loadMemory } from "./memory/memory.ts";
import { overviewOf } from "./memory/overview.ts";
import { type Night, windowStart } from "./night.ts";
import type { NightScan } from "./night-scan.ts";
import type { Overview } from "./result.ts";

interface Survey {
  reading: NightScan;
  /** None if there is nothing new to ask about. */
  digest: Digest | null;
  rules: Overview;
}

/** Only reads. What it returns goes into the journal and the prompt, so this is where secrets are taken out. */
export const surveyTask: Task<Night, Survey> = {
  name: "survey",
  async run(night, { signal, showActivity, secrets }) {
    const { place, projectRoot, logs, now } = night;
    const ledger = loadMemory(place, now);
    const since = windowStart(ledger, night);
    showActivity("reading logs");
    const scan = await scanLogs({ projectRoot, paths: logs.length > 0 ? logs : undefined, since, until: now }, signal);
    const flags = readFlags(place, ledger.flagsUntil, now);

    const { reading, rules } = secrets.maskLogs({ reading: { ...scan, since, flags }, rules: ledger.rules });
    const known = { ...ledger, rules };
    return { reading, rules: overviewOf(known), digest: night.usesModel ? digestOf(known, reading, night) : null };
  },
};
