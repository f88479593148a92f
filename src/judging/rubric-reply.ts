import { z } from "zod";
import { oneLine, withPlainSpaces } from "../system/text.ts";
import { accountFields, citationFields, linesIn, type Span } from "./reading/account.ts";
import type { Source } from "./reading/saved.ts";
import { addsUp, KINDS, POINTS } from "./rubric-formats/draft.ts";
import { holds, type RubricSection, requiredOf, sectionsOf } from "./rubric-formats/headings.ts";
import { type Item, itemsIn, readableLines } from "./rubric-formats/markdown.ts";
import { draftOf } from "./rubric-formats/notes.ts";

const criterion = z.object({
  text: z.string().trim().min(1),
  kind: z.enum(["criterion", ...KINDS]).default("criterion"),
  points: z.number().min(0).nullable().default(null),
  required: z.boolean().default(false),
  partly: z.string().default(""),
  no: z.string().default(""),
  ...citationFields,
});
const sum = z.object({ points: z.number(), parts: z.array(z.int().min(1)), ...citationFields });
export const replySchema = z.object({ criteria: z.array(criterion), sums: z.array(sum).default([]), ...accountFields });

export type Reply = z.output<typeof replySchema>;

/** Holds a reading against what code understands of the file, though that is not all of it. */
export function faultsOfReply(source: Source, reply: Reply): string[] {
  const lines = readableLines(withPlainSpaces(linesIn(source.text).join("\n")));
  // Where a line in bold stops applying is a guess.
  const sections = sectionsOf(lines).filter(({ rank }) => rank <= 6);
  return [
    ...faultsOfPoints(source, reply),
    ...faultsOfRequired(sections, reply),
    ...faultsOfShares(sections, reply),
    ...faultsOfDropped(lines, reply),
  ];
}

export function hasPoints({ criteria }: Reply): boolean {
  return criteria.some(({ kind, points }) => kind === "criterion" && points !== null);
}

/** Points are the author's own, or shares of a total that is, and they add up. */
function faultsOfPoints(source: Source, reply: Reply): string[] {
  const { criteria, sums } = reply;
  const ofSums = sums.flatMap(({ points, parts, quote }) => {
    const added = [...new Set(parts)].reduce((all, place) => all + (criteria[place - 1]?.points ?? 0), 0);
    if (!numbersIn(quote).includes(points)) return `"${oneLine(quote, 60)}" does not state a total of ${points}.`;
    return addsUp(added, points) ? [] : `The parts of "${oneLine(quote, 60)}" add up to ${added}, not ${points}.`;
  });
  const stated = numbersIn(source.text);
  const ofCriteria = criteria.flatMap(({ text, kind, points, required }, index) => {
    const name = `"${oneLine(text, 60)}"`;
    if (points === null) {
      const lacksPoints = kind === "criterion" && !required && hasPoints(reply);
      return lacksPoints ? `${name} has no points, though others do. Give 0 if it is meant to earn none.` : [];
    }
    const isShare = sums.some(({ parts }) => parts.includes(index + 1));
    // A penalty may have been given in percent, or for each case.
    const isFounded = points === 0 || isShare || kind === "penalty" || stated.includes(points);
    return isFounded ? [] : `The file does not give ${name} ${points} points, nor are they part of a sum.`;
  });
  return [...ofSums, ...ofCriteria];
}

function faultsOfRequired(sections: readonly RubricSection[], { criteria }: Reply): string[] {
  const marked = sections.filter((section) => requiredOf(section) !== undefined);
  const unmarked = criteria.flatMap((one) => {
    const section = marked.findLast((candidate) => encloses(candidate, one));
    return section && requiredOf(section) && one.kind === "criterion" && !one.required ? section : [];
  });
  return [...new Set(unmarked)].map(
    ({ heading }) => `The heading on line ${heading.line} marks its criteria as required, and not all of yours are.`,
  );
}

/** Sections with points weigh against each other as their headings say, even if the reply gives no sum for them. */
function faultsOfShares(sections: readonly RubricSection[], { criteria, sums }: Reply): string[] {
  const earning = criteria.filter(({ kind }) => kind === "criterion" || kind === "manual");
  const shares = sections.flatMap((section) => {
    const { line, weight, fault } = section.heading;
    const own = earning.filter((one) => encloses(section, one));
    if (!section.hasPoints || !weight || fault || own.every(({ kind }) => kind === "manual")) return [];
    return { line, rank: section.rank, weight, given: own.reduce((all, { points }) => all + (points ?? 0), 0) };
  });
  return shares.flatMap(({ line, rank, weight, given }) => {
    const peers = shares.filter((peer) => peer.rank === rank);
    const isInProportion = given > 0 && peers.every((peer) => addsUp(peer.given / peer.weight, given / weight));
    if (peers.length < 2 || isInProportion || addsUp(given, weight) || sums.some((sum) => covers(sum, line))) return [];
    return `The heading on line ${line} gives ${weight}, and the points under it come to ${given}.`;
  });
}

/** An item with points of its own is marked, as the others of its list are. */
function faultsOfDropped(lines: readonly string[], { criteria, sums }: Reply): string[] {
  const lists: Item[][] = [];
  for (const item of itemsIn(lines)) {
    if (item.isFirst) lists.push([]);
    lists.at(-1)?.push(item);
  }
  const isRead = ({ line, below }: Item): boolean =>
    [...criteria, ...sums].some((span) => span.line <= (below.at(-1)?.line ?? line) && line <= span.lastLine);
  return lists
    .filter((list) => list.some(({ line }) => criteria.some((one) => covers(one, line))))
    .flat()
    .filter((item) => !isRead(item) && POINTS.test(item.text) && draftOf(item.line, item.text).weight)
    .map(({ line }) => `You left out line ${line}, which has points. Give it its kind.`);
}

function encloses(section: RubricSection, { line, lastLine }: Span): boolean {
  return line >= section.heading.line && (lastLine === section.heading.line || holds(section, lastLine));
}

function covers({ line, lastLine }: Span, at: number): boolean {
  return line <= at && at <= lastLine;
}

function numbersIn(text: string): number[] {
  const plain = text.normalize("NFKC");
  const decimals = (plain.match(/\d+(?:[.,]\d+)?/g) ?? []).map((digits) => Number(digits.replace(",", ".")));
  const thousands = (plain.match(/\d+(?:[.,]\d{3})+/g) ?? []).map((digits) => Number(digits.replace(/\D/g, "")));
  return [...decimals, ...thousands];
}
