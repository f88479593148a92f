import { prepareReflect, type ReflectOptions } from "../../library/reflect.ts";
import type { Flags } from "../flags.ts";
import { runInForeground } from "../foreground.ts";

export async function run(flags: Flags<ReflectOptions>): Promise<number> {
  return runInForeground(await prepareReflect(flags), flags);
}
