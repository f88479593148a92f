import { prepareVerify, type VerifyOptions } from "../../library/verify.ts";
import type { Flags } from "../flags.ts";
import { runInForeground } from "../foreground.ts";

export async function run(flags: Flags<VerifyOptions>): Promise<number> {
  return runInForeground(await prepareVerify(flags), flags);
}
