import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { PATIENTLY } from "../../support/deadline.ts";

export const GOAL = ["goal", "Add fixed.txt", "--check", "test -f fixed.txt"];
export const FIX = [{ write: "fixed.txt", content: "fixed\n" }, { say: "Added it." }];
export const APPROVE = [{ reply: { done: true, missing: [] } }];

/** In a goal, only the judge is given a schema. */
export const isJudge = ({ schema, prompt }) => schema !== undefined || prompt.includes('"additionalProperties"');

export const byRole = (builder, judge) => (request) => (isJudge(request) ? judge : builder);

/** A turn that starts a command which never ends by itself. */
export const HANG = { run: 'echo $$ > "$HOME/hanging.pid"; exec sleep 600' };

/** Resolves to the id of that command's process once it runs. */
export function hangingProcess({ home }) {
  const file = join(home, "hanging.pid");
  return vi.waitUntil(() => existsSync(file) && Number(readFileSync(file, "utf8")), PATIENTLY);
}
