import { z } from "zod";
import type { LoopInput } from "../api.ts";
import type { RunManifest } from "../engine/events.ts";
import type { Loop } from "../engine/run.ts";
import { PawlError } from "../system/errors.ts";
import type { ROLES_BY_LOOP } from "./roles.ts";

const LOADERS: Record<keyof typeof ROLES_BY_LOOP, () => Promise<Loop<never>>> = {
  goal: async () => (await import("../loops/goal/loop.ts")).goalLoop,
  review: async () => (await import("../loops/review/loop.ts")).reviewLoop,
  verify: async () => (await import("../loops/verify/loop.ts")).verifyLoop,
  skill: async () => (await import("../loops/skill/loop.ts")).skillLoop,
  iterate: async () => (await import("../loops/iterate/loop.ts")).iterateLoop,
  reflect: async () => (await import("../loops/reflect/loop.ts")).reflectLoop,
};

export function builtInLoops(): Promise<Loop<never>[]> {
  return Promise.all(Object.values(LOADERS).map((load) => load()));
}

/** The loop that a run was started with. `own` is for one that a program passed in. */
export async function loopOf({ loop: name, input }: RunManifest, own?: Loop<LoopInput>): Promise<Loop<never>> {
  const load = Object.entries(LOADERS).find(([known]) => known === name)?.[1];
  if (load) return load();
  const file = z.object({ file: z.string() }).safeParse(input).data?.file;
  const loop = own ?? (file === undefined ? undefined : await (await import("./loop-file.ts")).loadLoopFile(file));
  if (loop?.name === name) return (await import("./own-loop.ts")).validated(loop);
  throw new PawlError("usage", `This pawl has no loop "${name}".`, "Resume it from the program that started it.");
}
