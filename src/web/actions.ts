import { z } from "zod";
import { MINUTE } from "../system/duration.ts";
import { PawlError } from "../system/errors.ts";
import { complaintOf, runProcess } from "../system/run-process.ts";
import { parseJson, printable } from "../system/text.ts";
import type { RunCache } from "./runs/cache.ts";

const action = z.discriminatedUnion("action", [
  z.object({ action: z.literal("stop"), run: z.string() }),
  z.object({ action: z.literal("steer"), run: z.string(), note: z.string().transform(printable) }),
  z.object({ action: z.literal(["approve", "forget"]), id: z.string().transform(printable), global: z.boolean() }),
]);

/** Longer than any of these commands waits for a lock. */
const ACTION_TIMEOUT_MS = 10 * MINUTE;

export type Action = z.input<typeof action>;

/** A button is its command: it runs pawl, and so takes the same locks and gives the same answers. */
export async function act(request: string, cache: RunCache, program: string): Promise<string> {
  const command = [process.execPath, program, ...argumentsOf(request, cache)];
  const result = await runProcess({ command, cwd: cache.project.cwd, env: process.env, timeoutMs: ACTION_TIMEOUT_MS });
  if (result.code === 0) return result.stdout.toString().trim();
  throw new PawlError(result.code === 2 ? "usage" : "surroundings", complaintOf(result).replace(/^pawl: /, ""));
}

function argumentsOf(request: string, cache: RunCache): string[] {
  const asked = action.safeParse(parseJson(request)).data;
  switch (asked?.action) {
    case "stop":
      return ["stop", "--", cache.recordsOf(asked.run).run];
    case "steer":
      return ["steer", "--", cache.recordsOf(asked.run).run, asked.note];
    case "approve":
    case "forget":
      return ["lessons", ...(asked.global ? ["--global"] : []), "--", asked.action, asked.id];
    default:
      throw new PawlError("usage", "That is no action of the dashboard's.");
  }
}
