import type { CommandRequest, Printout } from "../../../command/request.ts";
import type { Config } from "../../../config/schema.ts";
import { PawlError } from "../../../system/errors.ts";
import { printable } from "../../../system/text.ts";
import type { MemoryOptions } from "../command.ts";
import { approve, forget, undo } from "../memory/decisions.ts";
import type { MemoryLedger } from "../memory/ledger.ts";
import { withLock } from "../memory/lock.ts";
import { loadMemory, saveMemory } from "../memory/memory.ts";
import { overviewOf } from "../memory/overview.ts";
import { placeOf } from "../memory/place.ts";
import { lessonsView } from "./lessons-view.ts";

type LessonsAction = (ledger: MemoryLedger, config: Config, now: number) => string;

export async function prepare({
  words: [action, id],
  options,
  openProject,
}: CommandRequest<MemoryOptions>): Promise<Printout> {
  const decide = action === undefined ? undefined : decisionOf(action, id);
  const { project, config } = await openProject({});
  const place = placeOf(project, options);
  const now = Date.now();
  if (!decide) {
    const overview = overviewOf(loadMemory(place, now));
    return { kind: "printout", text: lessonsView(overview, process.stdout, options), json: overview };
  }
  return withLock(place, "files", () => {
    const ledger = loadMemory(place, now);
    const done = decide(ledger, config, now);
    saveMemory(place, ledger, { shared: config.reflect.shared }, now);
    return { kind: "printout", text: printable(done), json: { done, ...overviewOf(ledger) } };
  });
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
