import { z } from "zod";
import type { LoopInput } from "../api.ts";
import type { LoopCommand } from "../command/declaration.ts";
import type { RunManifest } from "../engine/events.ts";
import type { Loop } from "../engine/run.ts";
import { loopNamed } from "../loops/catalog.ts";
import { PawlError } from "../system/errors.ts";

/** Only a person's own loop has this input. Its name tells nothing: a later pawl may have a loop of that name too. */
const ownInput = z.object({ args: z.array(z.string()), file: z.string().nullable() });

/** The loop that a run was started with. `own` is for one that a program passed in. */
export async function loopOf(manifest: RunManifest, own?: Loop<LoopInput>): Promise<Loop<never>> {
  const builtIn = builtInOf(manifest);
  if (builtIn) return builtIn.loadLoop();
  const { loop: name, input } = manifest;
  const file = ownInput.safeParse(input).data?.file;
  const loop = own ?? (file ? await (await import("./loop-file.ts")).loadLoopFile(file) : undefined);
  if (loop?.name === name) return (await import("./own-loop.ts")).validated(loop);
  throw new PawlError("usage", `This pawl has no loop "${name}".`, "Resume it from the program that started it.");
}

/** None for a run of a person's own loop. */
export function builtInOf({ loop, input }: Pick<RunManifest, "loop" | "input">): LoopCommand | undefined {
  return ownInput.safeParse(input).success ? undefined : loopNamed(loop);
}
