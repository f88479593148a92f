import { resultWithoutRun } from "../../engine/views/result.ts";
import type { Understanding } from "../../library/iterate/iterate.ts";
import { rowOf } from "../../loops/iterate/report.ts";
import { parallelAmong } from "../../loops/iterate/requirements/parallel.ts";
import { describeStandings, standingsOf } from "../../loops/iterate/workflow/standing.ts";
import { count, listSome, oneLine } from "../../system/text.ts";
import { table } from "../views/style.ts";

/** Prints what a run would go by. It starts none, and writes nothing. */
export function showUnderstanding(understanding: Understanding, { json = false }): number {
  const { path, reading, chosen, checks, workflow } = understanding;
  const { kind, requirements, notes } = reading;
  const done = requirements.filter((requirement) => requirement.done).length;
  const reason = `${path} (${kind}) has ${count(requirements.length, "requirement")}: ${done} done, ${chosen.length} to build.`;
  const commands = checks.map(({ command }) => command);
  const steps = standingsOf(workflow);
  if (json) {
    const nothing = { ...resultWithoutRun("iterate"), reason };
    const rows = requirements.map((requirement) => rowOf(requirement));
    const order = chosen.map(({ id }) => id);
    console.log(JSON.stringify({ ...nothing, prd: path, kind, requirements: rows, order, notes, workflow: { steps } }));
    return 0;
  }

  const lines = [
    oneLine(reason, 600),
    ...notes.map((note) => oneLine(note, 600)),
    "",
    ...table(rowsOf(understanding)),
    "",
    `Checks: ${oneLine(commands.join(", "), 600) || "none yet, so a first round will set them up"}`,
    `Workflow: ${describeStandings(workflow)}`,
    ...steps
      .filter(({ kind }) => kind === "command")
      .map(({ text }) => `  pawl runs in every round: ${oneLine(text, 600)}`),
  ];
  console.log(lines.join("\n"));
  return 0;
}

/** First what would be built, in that order, and then the rest. */
function rowsOf({ reading, chosen }: Understanding): string[][] {
  const ids = new Set(chosen.map(({ id }) => id));
  const others = reading.requirements.filter(({ id }) => !ids.has(id));
  const parallel = parallelAmong(chosen);
  return [
    ...chosen.map(({ id, title, criteria, needs }) => {
      const remarks = [
        criteria.length > 0 && `${criteria.length} ${criteria.length === 1 ? "criterion" : "criteria"}`,
        needs.length > 0 && `after ${listSome(needs, 3)}`,
        parallel.has(id) && "parallel",
      ];
      return ["build", id, title, remarks.filter(Boolean).join("; ")];
    }),
    ...others.map(({ id, title, done, shelved }) => [done ? "done" : (shelved ?? "not chosen"), id, title, ""]),
  ].map((cells) => cells.map((cell) => oneLine(cell, 64)));
}
