import { realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { escapeRegExp } from "../../system/text.ts";

/** Returns what rewrites every path under `root` in a text as a relative one. */
export function relativeTo(root: string): (text: string) => string {
  const spellings = [realpathSync.native(root), root].flatMap((path) => [pathToFileURL(path).href, path]);
  const anySpelling = spellings.map(escapeRegExp).join("|");
  const pattern = new RegExp(String.raw`(?<![\w.-])(?:${anySpelling})(?:([/\\])|(?![\w.-]))`, "g");
  return (text) => text.replace(pattern, (_, separator) => (separator ? "" : "."));
}

/** Whether a JavaScript runner's title is a file's path. A title such as "loads config.js" is not. */
export function isScriptPath(title: string): boolean {
  return /\.[cm]?[jt]sx?$/.test(title) && (isAbsolute(title) || !title.includes(" "));
}
