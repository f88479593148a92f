import { decodeNames, globFor } from "../system/file-names.ts";
import { gitBytes, gitList } from "./git.ts";
import type { History, Range } from "./history.ts";

interface Patch {
  path: string;
  text: string;
}

/** A file that git takes for another one, renamed or copied. */
interface FileMove {
  source: string;
  target: string;
  isCopy: boolean;
  /** In percent. */
  likeness: number;
}

/** Keeps a command line within what every system takes. */
const PATHS_AT_ONCE = 200;

/** The patch of each of these changed files. `options` are for `git diff-tree`. */
export async function patchesOf(
  history: History,
  range: Range,
  paths: readonly string[],
  options: string[] = [],
): Promise<Patch[]> {
  const patches: Patch[] = [];
  for (let start = 0; start < paths.length; start += PATHS_AT_ONCE) {
    const wanted = paths.slice(start, start + PATHS_AT_ONCE);
    const printed = await printPatch(history, range, wanted, ["--raw", "-z", "--no-renames", ...options]);
    // Where a file has become a folder, its path also brings all that the folder holds.
    patches.push(...byFile(printed).filter(({ path }) => wanted.includes(path)));
  }
  return patches;
}

/** One patch for all the paths. */
export async function patchOf(history: History, range: Range, paths: string[], options: string[]): Promise<string> {
  return (await printPatch(history, range, paths, options)).toString().replace(/\n$/, "");
}

function printPatch(history: History, { from, to }: Range, paths: string[], options: string[]): Promise<Buffer> {
  const command = ["diff-tree", "-r", "-p", "--no-ext-diff", "--no-textconv", ...options, from, to];
  const pathspecs = paths.map((path) => (path.isWellFormed() ? `:(literal)${path}` : `:(glob)${globFor(path)}`));
  return gitBytes(history.place, [...command, "--", ...pathspecs]);
}

/** `options` say how hard git is to look, such as `-M` for renames alone. */
export async function findMoves(history: History, { from, to }: Range, options: string[]): Promise<FileMove[]> {
  const args = ["diff-tree", "-r", "-z", "--name-status", "--diff-filter=RC", ...options, from, to];
  const fields = await gitList(history.place, args);
  // They come in threes: R or C with the likeness, the source, the target.
  return Array.from({ length: fields.length / 3 }, (_, index) => {
    const [status = "", source = "", target = ""] = fields.slice(3 * index, 3 * index + 3);
    return { source, target, isCopy: status.startsWith("C"), likeness: Number(status.slice(1)) };
  });
}

/** With `--raw -z`, git lists each file's status and path, then an empty field, then their patches in that order. */
function byFile(bytes: Buffer): Patch[] {
  const printed = decodeNames(bytes).replace(/\n$/, "");
  const [list = ""] = printed.split("\0\0", 1);
  const paths = list.split("\0").filter((_, index) => index % 2 === 1);
  // A file that was a link has two sections under one heading.
  const byHeading = new Map<string, string>();
  for (const section of printed.slice(list.length + 2).split(/(?<=\n)(?=diff --git )/)) {
    const heading = section.slice(0, section.indexOf("\n"));
    byHeading.set(heading, (byHeading.get(heading) ?? "") + section);
  }
  const texts = [...byHeading.values()];
  return paths.map((path, index) => ({ path, text: texts[index]?.toWellFormed() ?? "" }));
}
