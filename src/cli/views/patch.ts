import { styled, type TextStyle } from "../../system/terminal.ts";
import { printable } from "../../system/text.ts";

const FORMATS: [RegExp, TextStyle][] = [
  [/^(diff --git |(---|\+\+\+) ("?[ab]\/|\/dev\/null))/, "bold"],
  [/^@@/, "cyan"],
  [/^\+/, "green"],
  [/^-/, "red"],
];

/** A patch for a terminal. An escape sequence in a file is a part of the change, so it is shown and not dropped. */
export function formatPatch(patch: string, stream: NodeJS.WriteStream): string {
  return printable(patch.replaceAll("\u001b", "^["))
    .split("\n")
    .map((line) => styled(FORMATS.find(([start]) => start.test(line))?.[1], line, stream))
    .join("\n");
}
