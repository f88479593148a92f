import { z } from "zod";
import type { Role, Run } from "../../api.ts";
import { count } from "../../system/text.ts";
import type { Digest } from "./digest.ts";
import prompt from "./reflector.md";

export interface Correction {
  pattern: string;
  rule: string;
}

export const reflectorRole: Role<Digest> = { name: "reflector", access: "read", prompt };

export async function askReflector(run: Run, digest: Digest): Promise<Correction[]> {
  const { patterns, endings } = digest;
  if (patterns.omitted + endings.omitted > 0) {
    const text = `Left out of the prompt for size: ${count(patterns.omitted, "rarer pattern")}, ${count(endings.omitted, "ending")}.`;
    run.tell("omitted", "warning", text);
  }
  const pattern = z.enum([...new Set([...patterns.ids, ...endings.ids])]);
  const reply = z.object({ corrections: z.array(z.object({ pattern, rule: z.string() })) });
  return (await run.ask("reflector", reflectorRole, digest, null, reply)).corrections;
}
