import { execFile } from "node:child_process";
import { z } from "zod";
import { PawlError } from "../system/errors.ts";
import { parseJson, printable } from "../system/text.ts";
import type { RunCache } from "./runs/cache.ts";

const action = z.discriminatedUnion("action", [
  z.object({ action: z.literal("stop"), run: z.string() }),
  z.object({ action: z.literal("steer"), run: z.string(), note: z.string().transform(printable) }),
  z.object({ action: z.literal(["approve", "forget"]), id: z.string().transform(printable), global: z.boolean() }),
]);

export type Action = z.input<typeof action>;

/** A button is its command: it runs pawl, and so takes the same locks and gives the same answers. */
export function act(request: string, cache: RunCache, program: string): Promise<string> {
  const args = argumentsOf(request, cache);
  return new Promise((resolve, reject) => {
    execFile(process.execPath, [program, ...args], { cwd: cache.project.cwd }, (error, stdout, stderr) => {
      if (!error) return resolve(stdout.trim());
      const message = stderr.replace(/^pawl: /, "").trim() || error.message;
      reject(new PawlError(error.code === 2 ? "usage" : "surroundings", message));
    });
  });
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
