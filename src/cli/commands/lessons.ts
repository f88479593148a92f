import type { Config } from "../../config/schema.ts";
import { openProject } from "../../library/project.ts";
import { approve, forget, undo } from "../../loops/reflect/memory/decisions.ts";
import type { MemoryLedger } from "../../loops/reflect/memory/ledger.ts";
import { withLock } from "../../loops/reflect/memory/lock.ts";
import { loadMemory, saveMemory } from "../../loops/reflect/memory/memory.ts";
import { overviewOf } from "../../loops/reflect/memory/overview.ts";
import { placeOf } from "../../loops/reflect/memory/place.ts";
import { PawlError } from "../../system/errors.ts";
import { printable } from "../../system/text.ts";
import { lessonsView } from "../views/lessons.ts";

type LessonsAction = (ledger: MemoryLedger, config: Config, now: number) => string;

export async function run(
  action: string | undefined,
  id: string | undefined,
  flags: { global?: boolean; json?: boolean },
): Promise<number> {
  const decide = action === undefined ? undefined : decisionOf(action, id);
  const { project, config } = await openProject({});
  const place = placeOf(project, flags);
  const now = Date.now();
  if (!decide) {
    const overview = overviewOf(loadMemory(place, now));
    console.log(flags.json ? JSON.stringify(overview) : lessonsView(overview, process.stdout, flags));
    return 0;
  }
  await withLock(place, "files", () => {
    const ledger = loadMemory(place, now);
    const done = decide(ledger, config, now);
    saveMemory(place, ledger, { shared: config.reflect.shared }, now);
    console.log(flags.json ? JSON.stringify({ done, ...overviewOf(ledger) }) : printable(done));
  });
  return 0;
}

function decisionOf(action: string, id: string | undefined): LessonsAction {
  if (action === "forget" && id) return (ledger, _, now) => forget(ledger, id, now);
  if (action === "approve" && id) return (ledger, config, now) => approve(ledger, id, config.reflect, now);
  if (action === "undo" && id === undefined) return (ledger, _, now) => undo(ledger, now);
  if (action === "forget" || action === "approve") {
    throw new PawlError("usage", `\`pawl lessons ${action}\` needs a rule's id.`, "`pawl lessons` lists the ids.");
  }
  const typed = ["pawl lessons", action, id].filter(Boolean).join(" ");
  throw new PawlError("usage", `\`${typed}\` is no command.`, "The actions are `forget ID`, `approve ID` and `undo`.");
}
