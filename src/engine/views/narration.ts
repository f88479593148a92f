import { describeStanding } from "../../checks/describe.ts";
import type { Tampering } from "../../checks/guard/guard.ts";
import type { Standing } from "../../checks/standing.ts";
import { formatDuration } from "../../system/duration.ts";
import { groupBy } from "../../system/group-by.ts";
import { describeDenial } from "../../system/sandbox/denials.ts";
import { count, listSome, oneLine } from "../../system/text.ts";
import type { BuilderRecord, Entry, Limits, Ruling, RunManifest, SandboxNote } from "../events.ts";
import { nameOfBuilder } from "./builders.ts";
import { headlineOf } from "./headline.ts";

/** One sentence of a run's story. Its text is a single printable line. */
export interface Line {
  tone: "heading" | "plain" | "good" | "bad" | "warning";
  text: string;
  /** It is one of a list, which a view may fold. Those of one list are neighbours. */
  list?: "allowed" | "refused" | "undone" | "held" | "flaky" | "broke" | "fails" | "missing";
  /** The file whose edit it tells of. */
  file?: string;
}

type Attempt = Extract<Entry, { type: "attempt" }>;
type Sentence = [Line["tone"], string, Pick<Line, "list" | "file">?];

const MAX_LINE_LENGTH = 1000;
/** More names than this are a list, and not part of a sentence. */
const MAX_NAMES = 3;
const MAX_LISTED_BRIEFLY = 20;

/** What an entry tells a person; most tell nothing. The terminal, `pawl show` and the report all read from this. */
export function narrate(entry: Entry): Line[] {
  const label = "label" in entry && entry.label ? `${entry.label}: ` : "";
  return sentences(entry).flatMap(([tone, text, about]) =>
    text ? { tone, text: oneLine(label + text, MAX_LINE_LENGTH), ...about } : [],
  );
}

/** For a run that is watched as it goes, where a long list would push all else out of sight. */
export function narrateBriefly(entry: Entry): Line[] {
  return [...groupBy(narrate(entry), (line) => line.list ?? line).values()].flatMap((lines) => {
    const left = lines.splice(MAX_LISTED_BRIEFLY).length;
    return left > 0 ? [...lines, { tone: "plain", text: `and ${left} more, which \`pawl show\` lists` }] : lines;
  });
}

function sentences(entry: Entry): Sentence[] {
  switch (entry.type) {
    case "run-started":
      return [
        ["heading", `pawl ${entry.loop}: ${headlineOf(entry, 100)}`],
        ["plain", `Run ${entry.run}, with ${entry.config.agent ? `agent ${entry.config.agent}` : "no agent"}`],
        ...describeChain(entry.origin),
        ["plain", entry.config.agent ? describeLimits(entry.limits, entry.unpriced) : ""],
        ["plain", entry.config.agent ? describeSandbox(entry.sandbox) : ""],
      ];
    case "run-resumed":
      return [
        ["heading", "Resumed"],
        ["plain", describeLimits(entry.limits, entry.unpriced)],
        ["plain", describeSandbox(entry.sandbox)],
      ];
    case "run-amended":
      return entry.changes.map((change) => ["plain", oneLine(change, 300)]);
    case "run-restarted": {
      const from = entry.checkpoint
        ? `from its checkpoint ${entry.checkpoint.commit.slice(0, 7)}`
        : "from what it has saved";
      return [["warning", `${entry.cause}, so the run goes on ${from}, under today's rules.`]];
    }
    case "pull-request":
      return [[entry.status === "done" ? "good" : "bad", entry.reason]];
    case "denied":
      return [["warning", describeDenial(entry)]];
    case "baseline":
      if (entry.standing.checks.total === 0)
        return [["warning", "There are no checks, and without one nothing is tested."]];
      return [["heading", `Baseline: ${describeStanding(entry.standing)}`], ...failing(entry.standing)];
    case "round-started":
      return [["heading", `Round ${entry.round}`]];
    case "steered":
      return [
        ...entry.notes.map((note): Sentence => ["plain", `Your note: ${note}`]),
        ...entry.unprotect.map((glob): Sentence => ["plain", `No longer protected: ${glob}`]),
      ];
    case "call-lost":
      return [
        ["warning", "A worker was lost during a call, which another made again. What the first spent is unknown."],
      ];
    case "work-salvaged":
      return [["plain", `The work of a call that was cut short is kept as ${entry.ref}.`]];
    case "waiting": {
      const wait = formatDuration(entry.until - Date.parse(entry.at));
      return [
        ["warning", `Waiting ${wait}, until ${new Date(entry.until).toLocaleTimeString("en-GB")}: ${entry.reason}.`],
      ];
    }
    case "held-up":
      return [["warning", entry.reason ?? ""]];
    case "attempt":
      return [...editsOf(entry), ...flakyOf(entry), ...verdictOf(entry)];
    case "builders":
      return entry.builders.map(fateOf);
    case "judged":
      if (entry.done) return [["good", "The judge found the objective met."]];
      return entry.missing.map((missing) => ["bad", `The judge found missing: ${missing}`, { list: "missing" }]);
    case "scored":
      return [["plain", `Scored ${entry.commit.slice(0, 7)}: ${entry.score} of 100`]];
    case "notice":
      return [[entry.level === "info" ? "plain" : entry.level, entry.text]];
    default:
      return [];
  }
}

function editsOf({ rulings = [], undone, held = [] }: Attempt): Sentence[] {
  const told = (tone: Line["tone"], list: Line["list"], lead: string, file: string, rest: string): Sentence => [
    tone,
    `${lead}: ${file} ${rest}`,
    { list, file },
  ];
  const allowed = rulings.filter(({ action }) => action === "allow");
  // Some refusals leave nothing to put back.
  const refused = rulings.filter(
    (ruling) => ruling.action === "refuse" && !undone.some((one) => isRefusalOf(ruling, one)),
  );
  return [
    ...allowed.map(({ file, what, reason }) => told("plain", "allowed", "Allowed", file, `${what}. ${reason}`)),
    ...refused.map(({ file, what, reason }) => told("warning", "refused", "Refused", file, `${what}. ${reason}`)),
    ...undone.map(({ path, offence }) => told("warning", "undone", "Tampering undone", path, `${offence}.`)),
    ...held.map(({ path, offence }) => told("warning", "held", "Put back until you allow it", path, `${offence}.`)),
  ];
}

/** Whether that was put back for this ruling. A file that was moved is ruled on where it went, and put back where it was. */
export function isRefusalOf({ file, what, action }: Ruling, { path, offence }: Tampering): boolean {
  return action === "refuse" && offence.startsWith(`${what}. Refused`) && (path === file || what.includes(path));
}

function flakyOf({ flaky }: Attempt): Sentence[] {
  const names = flaky.length > MAX_NAMES ? flaky : [flaky.join(", ")].filter(Boolean);
  return names.map((name) => ["warning", `Flaky, not broken: ${name}.`, { list: "flaky" }]);
}

function verdictOf(attempt: Attempt): Sentence[] {
  const { verdict, isDraft, commit, ref, standing, broke } = attempt;
  const checks = standing.checks.total > 0 ? `: ${describeStanding(standing)}` : "";
  switch (verdict) {
    case "kept": {
      const what = commit.slice(0, 7) + checks;
      return [isDraft ? ["plain", `Built ${what}`] : ["good", `Kept ${what}`], ...failing(standing)];
    }
    case "unchanged":
      return [["plain", `Nothing changed${checks}`]];
    case "rolled-back": {
      const listed = broke.length > MAX_NAMES ? broke : [];
      return [
        ["bad", `Rolled back: ${listed.length > 0 ? count(listed.length, "fault") : broke.join(", ")}.`],
        ...listed.map((fault): Sentence => ["plain", fault, { list: "broke" }]),
        ["plain", `The attempt is kept as ${ref}`],
      ];
    }
  }
}

const FATES: Record<BuilderRecord["fate"], Sentence> = {
  won: ["good", "won"],
  kept: ["good", "is the best, and is kept"],
  lost: ["plain", "lost"],
  ended: ["plain", "was ended"],
  failed: ["warning", "failed"],
};

function fateOf(record: BuilderRecord): Sentence {
  const [tone, fate] = FATES[record.fate];
  return [
    tone,
    `${nameOfBuilder(record)} ${fate}${record.ref ? `, and stays as ${record.ref}` : ""}. ${record.reason}`,
  ];
}

function failing({ failures }: Standing): Sentence[] {
  return failures.map((failure) => ["plain", `fails: ${failure}`, { list: "fails" }]);
}

function describeChain(origin: RunManifest["origin"]): Sentence[] {
  return (origin?.chain?.links.slice(-1) ?? []).map(({ run, commit, status }) => {
    const text = `Starting from the result of run ${run}, at ${commit.slice(0, 7)}`;
    return status === "done" ? ["plain", text] : ["warning", `${text}. That run was not done: it is ${status}.`];
  });
}

function describeSandbox(note: SandboxNote | null | undefined): string {
  if (!note) return note === null ? "No sandbox: agents and checks can reach all that you can" : "";
  const { mechanism, withheld, forAgentsOnly } = note;
  const parts = [
    `Sandbox: ${mechanism}`,
    withheld.length > 0 && `withheld, unless listed in \`passEnv:\`: ${listSome(withheld, 15)}`,
    forAgentsOnly.length > 0 && `for agents only: ${listSome(forAgentsOnly)}`,
  ];
  return parts.filter(Boolean).join("; ");
}

function describeLimits(limits: Limits, unpriced: string[]): string {
  const { maxRounds, maxTime, maxCost, maxTokens, maxUnpricedTokens, timeout } = limits;
  const cost =
    unpriced.length > 0 ? `$${maxCost} where the cost is known (not for ${unpriced.join(", ")})` : `$${maxCost}`;
  const parts = [
    maxRounds > 0 && count(maxRounds, "round"),
    `${formatDuration(maxTime)} of work`,
    maxCost !== null && cost,
    maxTokens !== null && count(maxTokens, "token"),
    unpriced.length > 0 && maxUnpricedTokens && `${count(maxUnpricedTokens, "token")} of unknown cost`,
  ];
  return `Limits: ${parts.filter(Boolean).join(", ")}; ${formatDuration(timeout)} a call or check`;
}
