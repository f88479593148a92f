import { createSandbox } from "../support/sandbox.ts";
import { scriptAgent } from "../support/scripted.ts";

/** Plays the builder's turns in a project of these files. */
export async function play(files, turns, check, prepare = (_) => {}) {
  const sandbox = createSandbox();
  prepare(sandbox);
  scriptAgent(sandbox, { builder: turns.map((write) => ({ write })) });
  sandbox.commit(files);
  const result = await sandbox.pawlJson(["goal", "x", "--check", check, "--max-rounds", String(turns.length)]);
  const undone = [...result.progress.matchAll(/Tampering undone: (\S+)/g)].map(([, path]) => path);
  const fileAt = (path) => sandbox.run("git", ["show", `${result.commit}:${path}`], { stripFinalNewline: false });
  return { ...result, undone, fileAt };
}
