import { addFlag } from "../../loops/reflect/memory/flags.ts";
import { placeOf } from "../../loops/reflect/memory/place.ts";
import { PawlError } from "../../system/errors.ts";
import { redact } from "../../system/redact.ts";
import { oneLine } from "../../system/text.ts";
import { locateProject } from "../../workspace/project.ts";

const MAX_LENGTH = 500;

export async function run(words: string[], flags: { global?: boolean; json?: boolean }): Promise<number> {
  const text = oneLine(await redact(words.join(" ")), MAX_LENGTH + 1);
  if (text === "" || text.length > MAX_LENGTH) {
    const hint = 'For example: pawl flag "refactored when I asked for a fix"';
    throw new PawlError("usage", `Say what the agent did wrong, in at most ${MAX_LENGTH} characters.`, hint);
  }
  await addFlag(placeOf(await locateProject(process.cwd()), flags), text);
  const night = flags.global ? "pawl reflect --global" : "pawl reflect";
  console.log(flags.json ? JSON.stringify({ flag: text }) : `Flagged. The next \`${night}\` takes it up.`);
  return 0;
}
