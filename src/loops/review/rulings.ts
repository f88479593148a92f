import { z } from "zod";
import type { Role, Run, Snapshot } from "../../api.ts";
import { batchesOf, closedFindingsText, findingsText, latestClosed } from "../../judging/findings-text.ts";
import type { Case } from "../../judging/ledger.ts";
import { oneLine } from "../../system/text.ts";
import { afterRulings, type GivenRuling } from "./after-rulings.ts";
import chairPrompt from "./chair.md";
import { criticRole, type Purpose, purposeFor } from "./critics.ts";
import prompt from "./orchestrator.md";

type RulingFacts = Purpose & { notes: string[]; history: string[]; findings: string };

export const orchestratorRole: Role<RulingFacts> = { name: "orchestrator", access: "read", prompt };

export const chairRole: Role<RulingFacts> = {
  name: "chair",
  access: "read",
  prompt: chairPrompt + prompt.slice(prompt.indexOf("<!-- brief -->")),
};

/** One round's business. */
export interface RulingContext {
  run: Run;
  at: Snapshot;
  purpose: Purpose;
  critics: string[];
  /** The person's. */
  notes: string[];
  hasNewNotes: boolean;
  ledger: Case[];
}

/** Some of the open findings, and what was ruled on them. */
interface RuledBatch {
  cases: Case[];
  rulings: GivenRuling[];
  summary: string;
}

type Procedure = (context: RulingContext, key: string, cases: Case[]) => Promise<RuledBatch>;

/** The ledger once the findings that are due have been put through the procedure. */
export async function decide(
  context: RulingContext,
  key: string,
  due: Case[],
  procedure: Procedure,
): Promise<Omit<RuledBatch, "rulings">> {
  const { run, ledger } = context;
  const batches = batchesOf(due);
  const decisions = await run.together(batches.map((cases, index) => procedure(context, `${key}/${index + 1}`, cases)));
  const decided = new Map(decisions.flatMap(({ cases }) => cases).map((known) => [known.id, known]));
  const summary = decisions.map((decision) => decision.summary).join(" ");
  const debated = ledger.map((known) => decided.get(known.id) ?? known);
  const rulings = decisions.flatMap((decision) => decision.rulings);
  return { cases: afterRulings(debated, rulings, context), summary: summary.trim() };
}

export const byOrchestrator: Procedure = async (context, key, cases) => {
  const { run, at, ledger } = context;
  const facts = factsOf(context, findingsText(cases, { named: true }));
  const schema = z.object({ rulings: rulingsOn(cases, ledger) });
  const { rulings } = await run.ask(`${key}/orchestrator`, orchestratorRole, facts, at, schema);
  return { cases, rulings, summary: "" };
};

/** The chair cannot set aside what no critic has disputed. */
export const byCouncil: Procedure = async (context, key, undebated) => {
  const { run, at, ledger } = context;
  const cases = await debate(context, key, undebated);
  const facts = factsOf(context, findingsText(cases, { named: false }));
  const schema = z.object({ summary: z.string().default(""), rulings: rulingsOn(cases, ledger).default([]) });
  const { summary, rulings } = await run.ask(`${key}/chair`, chairRole, facts, at, schema);
  const isDisputed = ({ opinions = [] }: Case): boolean => opinions.some(({ stance }) => stance === "dispute");
  const mayRule = ({ id, action, duplicateOf }: GivenRuling): boolean =>
    cases.some((known) => known.id === id && (isDisputed(known) || known.state !== "open")) ||
    (action === "duplicate" && cases.some((known) => known.id === duplicateOf && !isDisputed(known)));
  return { cases, rulings: rulings.filter(mayRule), summary: oneLine(summary, 2000) };
};

/**
 * The findings with what each critic has to say of those that are not its own. Critics get the person's notes and the
 * earlier rulings, since the chair can act on neither unless somebody disputes.
 */
async function debate(
  { run, at, purpose, critics, notes, ledger }: RulingContext,
  key: string,
  cases: Case[],
): Promise<Case[]> {
  const hearings = critics.map(async (critic) => {
    const others = cases
      .filter((known) => !known.critics.includes(critic))
      .map((known) => ({ ...known, opinions: [] }));
    if (others.length === 0) return [];
    const opinion = z.object({ id: idOf(others), stance: z.enum(["support", "dispute"]), reason: z.string() });
    const hearing = findingsText(others, { named: false });
    const history = closedFindingsText(ledger);
    const facts = { ...purposeFor(critic, purpose), job: "council" as const, hearing, notes, history };
    const role = { ...criticRole(critic), access: "read" as const };
    const schema = z.object({ opinions: z.array(opinion).default([]) });
    const { opinions } = await run.ask(`${key}/council/${critic}`, role, facts, at, schema);
    return [...new Map(opinions.map((given) => [given.id, { ...given, critic }])).values()];
  });
  const opinions = (await run.together(hearings)).flat();
  return cases.map((known) => ({
    ...known,
    opinions: opinions
      .filter(({ id }) => id === known.id)
      .map(({ critic, stance, reason }) => ({ critic, stance, reason: oneLine(reason, 400) })),
  }));
}

function factsOf({ purpose, notes, ledger }: RulingContext, findings: string): RulingFacts {
  return { ...purpose, notes, history: closedFindingsText(ledger), findings };
}

function idOf(cases: readonly Case[]): z.ZodType<string> {
  return z.enum(cases.map(({ id }) => id));
}

function rulingsOn(cases: readonly Case[], ledger: readonly Case[]): z.ZodType<GivenRuling[]> {
  const originals = new Set([...cases, ...latestClosed(ledger)].map(({ id }) => id));
  const ruling = z.object({
    id: idOf(cases),
    action: z.enum(["fix", "reject", "defer"]),
    reason: z.string().default(""),
  });
  if (originals.size === 1) return z.array(ruling);
  // What a model puts here for the other actions is not worth a second call.
  const known = (id: unknown): unknown => (originals.has(String(id)) ? id : null);
  const duplicateOf = z.preprocess(known, z.enum([...originals]).nullable()).default(null);
  return z.array(ruling.extend({ action: z.enum(["fix", "reject", "defer", "duplicate"]), duplicateOf }));
}
