import which from "which";
import type { z } from "zod";
import { PawlError } from "../../system/errors.ts";
import { oneLine, parseJson } from "../../system/text.ts";
import { runAsPerson } from "../person.ts";

/** The variables that gh takes a login from. */
export const GH_TOKENS = ["GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];

/** A person may have told gh to colour and page its output even in a pipe. */
const FOR_A_PROGRAM = { GH_FORCE_TTY: "", CLICOLOR_FORCE: "0", NO_COLOR: "1", GH_PROMPT_DISABLED: "1" };

/** `purpose` completes "… needs GitHub's `gh`". */
export function requireGh(
  purpose: string,
  hint = "Install it from https://cli.github.com, and run `gh auth login`.",
): void {
  if (which.sync("gh", { nothrow: true })) return;
  throw new PawlError("surroundings", `${purpose} needs GitHub's \`gh\`, which is not on the PATH.`, hint);
}

/** Runs gh with the person's login, and returns what it printed. */
export function gh(cwd: string, args: string[], input = ""): Promise<string> {
  return runAsPerson(cwd, ["gh", ...args], input, { env: FOR_A_PROGRAM });
}

/** For a command that takes `--json`. It is asked for the fields of `item`, and prints what fits `whole`. */
export async function ghJson<Whole extends z.ZodType>(
  cwd: string,
  args: string[],
  item: z.ZodObject,
  whole: Whole,
): Promise<z.output<Whole>> {
  const printed = await gh(cwd, [...args, "--json", Object.keys(item.shape).join()]);
  const { success, data } = whole.safeParse(parseJson(printed));
  if (success) return data;
  throw new PawlError("surroundings", `gh ${args[0]} ${args[1]} printed what pawl cannot read: ${oneLine(printed)}`);
}
