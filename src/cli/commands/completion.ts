import { PawlError } from "../../system/errors.ts";
import { COMMANDS } from "../commands.ts";
import { SCRIPTS } from "../completion/scripts.ts";
import { completionOf } from "../completion/table.ts";

export async function run(shell: string): Promise<number> {
  const shells = [...SCRIPTS.keys()];
  const script = SCRIPTS.get(shell);
  if (!script)
    throw new PawlError("usage", `There is no completion for "${shell}".`, `Choose from: ${shells.join(", ")}.`);
  console.log(script(COMMANDS.map((command) => completionOf(command, shells))));
  return 0;
}
