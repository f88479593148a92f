import { z } from "zod";
import type { Role } from "../../api.ts";
import { claimSchema } from "../../ratchet/finding.ts";
import brief from "./critic.md";
import domain from "./critics/domain.md";
import facts from "./critics/facts.md";
import safety from "./critics/safety.md";
import style from "./critics/style.md";

/** What the work is for and how it should read. Either may be empty. */
export interface Purpose {
  goal: string;
  style: string;
}

/** A critic either reads a part of the work, or hears the others' findings in a council. */
type CriticFacts = Purpose &
  (
    | { hearing: null; text: string; part: number; parts: number; subfolder: string; rechecks: string }
    | { hearing: string; notes: string[]; history: string[] }
  );

const INSTRUCTIONS = new Map(Object.entries({ facts, domain, safety, style }));

export const USUAL_CRITICS: string[] = [...INSTRUCTIONS.keys()];

export const critique = z.object({ findings: z.array(claimSchema) });

/** A critic of the project's own takes its instructions from its file. */
export function criticRole(name: string): Role<CriticFacts> {
  const prompt = (INSTRUCTIONS.get(name) ?? "") + brief;
  return { name: `critic:${name}`, access: "read", prompt, webSearch: name === "facts" };
}

/** The guide is long, and no matter for the three whose fields are known to lie elsewhere. */
export function purposeFor(name: string, purpose: Purpose): Purpose {
  return { goal: purpose.goal, style: name !== "style" && INSTRUCTIONS.has(name) ? "" : purpose.style };
}
