import type { PreparedCommand } from "../command/declaration.ts";
import type { FlagTable, OptionsOf } from "../command/flags.ts";
import type { Prepared } from "../command/request.ts";
import { ROLE_NAMES } from "../loops/catalog.ts";
import { openProject } from "./project.ts";

/** Has a loop's own code say what is to be done. A demo opens a project of its own. */
export async function prepareCommand<Flags extends FlagTable>(
  command: PreparedCommand<Flags>,
  words: string[],
  options: OptionsOf<Flags>,
  open = openProject,
): Promise<Prepared> {
  const { prepare } = await command.loadPrepare();
  return prepare({ words, options, roleNames: ROLE_NAMES, openProject: open });
}
