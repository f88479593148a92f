import { execaSync } from "execa";
import { pawlProgram } from "../support/sandbox.ts";

const NOBODY = 65534;

/** Only root can, and only where the checkout does not lie in a private folder. */
export function canBeAnotherUser(): boolean {
  const options = { uid: NOBODY, gid: NOBODY, cwd: "/", reject: false, env: {}, extendEnv: false };
  return process.getuid?.() === 0 && execaSync(process.execPath, [pawlProgram, "--version"], options).exitCode === 0;
}

/** Hands the scratch folder to a user with no privilege for one command. */
export async function asAnotherUser(sandbox, args: string[]) {
  execaSync("chown", ["-hR", `${NOBODY}:${NOBODY}`, sandbox.root]);
  try {
    return await sandbox.pawlJson(args, { uid: NOBODY, gid: NOBODY });
  } finally {
    execaSync("chown", ["-hR", "0:0", sandbox.root]);
  }
}
