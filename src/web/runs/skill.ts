import { existsSync } from "node:fs";
import { HTTPException } from "hono/http-exception";
import { skillFile } from "../../loops/skill/result.ts";
import { Store } from "../../loops/skill/store/store.ts";
import type { BoundedDiff } from "../../workspace/diff.ts";
import { tryGit } from "../../workspace/git.ts";
import type { OpenRun } from "./cache.ts";
import { savedBy } from "./files.ts";
import { boundedPatch } from "./patch.ts";

const COMPARE = [
  "diff",
  "--no-index",
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  "-M",
  "--src-prefix=a/",
  "--dst-prefix=b/",
];

/** `candidate-ID` is all that the gate tested. `draft-ID` is one edit, on top of those before it. */
export async function candidateDiff({ records }: OpenRun, name: string): Promise<BoundedDiff | undefined> {
  const skill = savedBy(records, "skill.json", skillFile);
  if (!skill) return undefined;
  const [kind, wanted] = name.split("-");
  const versions = kind === "draft" ? skill.drafts : [...skill.candidates, ...skill.gates];
  const { id, base } = versions.find((version) => version.id === wanted) ?? {};
  if (!id || !base) return undefined;

  const store = new Store({ path: skill.skill });
  if (![id, base].every((version) => existsSync(store.pathOf(version))))
    throw new HTTPException(404, { message: "pawl's state folder no longer holds this version of the skill." });
  const { stdout } = await tryGit({ cwd: store.folder }, [...COMPARE, "--", base, id]);
  // Git names each file by its version's folder.
  const folder = new RegExp(`(?<=[ "]|[ "][ab]/)(${base}|${id})/`, "g");
  return boundedPatch(
    String(stdout).replace(/^(diff --git|---|\+\+\+|rename|Binary files) .*/gm, (line) => line.replace(folder, "")),
  );
}
