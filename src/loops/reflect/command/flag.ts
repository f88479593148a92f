import type { CommandRequest, Printout } from "../../../command/request.ts";
import { PawlError } from "../../../system/errors.ts";
import { oneLine } from "../../../system/text.ts";
import { knownSecrets } from "../../../workspace/known-secrets.ts";
import { locateProject } from "../../../workspace/project.ts";
import type { MemoryOptions } from "../command.ts";
import { addFlag } from "../memory/flags.ts";
import { placeOf } from "../memory/place.ts";

const MAX_LENGTH = 500;

export async function prepare({ words, options }: CommandRequest<MemoryOptions>): Promise<Printout> {
  const project = await locateProject(process.cwd());
  const secrets = await knownSecrets(project, { agents: {}, copy: [] });
  const text = oneLine(secrets.maskLogs(words.join(" ")), MAX_LENGTH + 1);
  if (text === "" || text.length > MAX_LENGTH) {
    const hint = 'For example: pawl flag "refactored when I asked for a fix"';
    throw new PawlError("usage", `Say what the agent did wrong, in at most ${MAX_LENGTH} characters.`, hint);
  }
  await addFlag(placeOf(project, options), text);
  const night = options.global ? "pawl reflect --global" : "pawl reflect";
  return { kind: "printout", text: `Flagged. The next \`${night}\` takes it up.`, json: { flag: text } };
}
