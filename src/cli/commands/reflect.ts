import { prepareReflect, type ReflectOptions } from "../../library/reflect.ts";
import { attend } from "../attend.ts";
import type { Flags } from "../flags.ts";

export async function run(flags: Flags<ReflectOptions>): Promise<number> {
  return attend(await prepareReflect(flags), flags);
}
