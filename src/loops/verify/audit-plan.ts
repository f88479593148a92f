import { posix } from "node:path";
import { z } from "zod";
import type { Role, Run, Snapshot } from "../../api.ts";
import { MAX_PART_LENGTH } from "../../judging/parts.ts";
import type { Criterion } from "../../judging/rubric.ts";
import { groupBy } from "../../system/group-by.ts";
import { count, oneLine } from "../../system/text.ts";
import type { Piece } from "../../workspace/material.ts";
import { isUnder } from "../../workspace/paths.ts";
import prompt from "./audit-planner.md";

/** Every file has one area, and every criterion one dimension, whatever the planner said. */
export interface AuditPlan {
  areaOf(path: string): string;
  /** The rubric may have gained a criterion since the plan was made. */
  dimensionsOf(rubric: Criterion[]): Criterion[][];
}

export const auditPlannerRole: Role<{ outline: string; capacity: number; rubric: Criterion[] }> = {
  name: "audit-planner",
  access: "read",
  prompt,
};

const MAX_AREAS = 50;
const MAX_DIMENSIONS = 4;
const MAX_OUTLINE_LINES = 200;

export async function planAudit(run: Run, at: Snapshot, pieces: Piece[], rubric: Criterion[]): Promise<AuditPlan> {
  const dimension = z.object({ name: z.string(), criteria: z.array(z.enum(rubric.map(({ id }) => id))) });
  const schema = z.object({
    areas: z.array(z.object({ name: z.string(), paths: z.array(z.string()) })).default([]),
    dimensions: z.array(dimension).default([]),
  });
  const facts = { outline: outlineOf(pieces), capacity: MAX_PART_LENGTH / 1000, rubric };
  const reply = await run.ask("plan", auditPlannerRole, facts, at, schema);

  const claims = reply.areas
    .slice(0, MAX_AREAS)
    .flatMap(({ name, paths }) => paths.map((path) => ({ area: oneLine(name, 60), path: plain(path) })))
    .sort((a, b) => b.path.length - a.path.length);
  const planned = reply.dimensions.slice(0, MAX_DIMENSIONS);
  const homeOf = ({ id }: Criterion): number => planned.findIndex(({ criteria }) => criteria.includes(id));
  return {
    areaOf: (file) => claims.find(({ path }) => isUnder([path], file))?.area ?? "everything else",
    dimensionsOf: (all) => [...new Set(all.map(homeOf))].map((home) => all.filter((one) => homeOf(one) === home)),
  };
}

/** Planners write `./src/` and `src/**` for `src`. */
function plain(path: string): string {
  return posix.join("/", path.replace(/\*+$/, ""), "/").slice(1, -1);
}

/** Files, or else folders to the greatest depth that fits, with their sizes. */
function outlineOf(pieces: readonly Piece[]): string {
  for (let depth = 6; ; depth--) {
    const places = groupBy(pieces, ({ path }) => path.split("/").slice(0, depth).join("/"));
    if (places.size > MAX_OUTLINE_LINES && depth > 1) continue;
    const lines = [...places].map(([place, files]) => {
      const length = files.reduce((sum, { text }) => sum + text.length, 0);
      return `${oneLine(place)}  ${count(files.length, "file")}, ${Math.ceil(length / 1000)} kB`;
    });
    const rest = lines.splice(MAX_OUTLINE_LINES).length;
    return [...lines, ...(rest > 0 ? [`and ${rest} more`] : [])].join("\n");
  }
}
