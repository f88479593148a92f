import { createJiti } from "jiti";
import type { Loop, LoopInput } from "../api.ts";
import { messageOf, PawlError } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { isLoop } from "./own-loop.ts";

/** TypeScript or JavaScript. Its `pawl-loops` is this very pawl, whether or not the project has installed one. */
export async function loadLoopFile(file: string): Promise<Loop<LoopInput>> {
  const source = readText(file);
  const library = await import("../index.ts");
  const jiti = createJiti(file, { fsCache: false, tryNative: false, virtualModules: { "pawl-loops": library } });
  const loaded = await Promise.resolve()
    .then(() => jiti.evalModule(source, { filename: file, async: true, forceTranspile: true }))
    .catch((error: unknown) => {
      throw new PawlError("usage", `${file} could not be loaded: ${messageOf(error)}`);
    });
  const loop = loaded instanceof Object && "default" in loaded ? loaded.default : undefined;
  if (isLoop(loop)) return loop;
  throw new PawlError("usage", `${file} holds no loop.`, "It should end in `export default defineLoop({ … })`.");
}
