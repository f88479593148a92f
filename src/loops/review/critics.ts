import type { Role } from "../../api.ts";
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

/** A critic reads a part of the work, mends what pawl could not confirm, or hears the others' findings in a council. */
type CriticFacts = Purpose &
  (
    | ({ job: "read"; reproGuide: string; subfolder: string } & PartToRead)
    | { job: "second look"; reproGuide: string; secondLook: string }
    | { job: "council"; hearing: string; notes: string[]; history: string[] }
  );

interface PartToRead {
  text: string;
  part: number;
  parts: number;
  /** The text is what a builder has changed since the last reading. */
  isChange: boolean;
  /** The section on its own earlier findings. */
  earlier: string;
}

const INSTRUCTIONS = new Map(Object.entries({ facts, domain, safety, style }));

export const USUAL_CRITICS: string[] = [...INSTRUCTIONS.keys()];

/** A critic of the project's own takes its instructions from its file. */
export function criticRole(name: string): Role<CriticFacts> {
  const prompt = (INSTRUCTIONS.get(name) ?? "") + brief;
  return { name: `critic:${name}`, access: "scratch", prompt, webSearch: name === "facts" };
}

/** The guide is long, and no matter for the three whose fields are known to lie elsewhere. */
export function purposeFor(name: string, purpose: Purpose): Purpose {
  return { goal: purpose.goal, style: name !== "style" && INSTRUCTIONS.has(name) ? "" : purpose.style };
}
