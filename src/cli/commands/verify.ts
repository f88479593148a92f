import { prepareVerify, type VerifyOptions } from "../../library/verify.ts";
import { attend } from "../attend.ts";
import type { Flags } from "../flags.ts";

export async function run(flags: Flags<VerifyOptions>): Promise<number> {
  return attend(await prepareVerify(flags), flags);
}
