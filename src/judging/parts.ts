import type { Task } from "../api.ts";
import { fenced, oneLine } from "../system/text.ts";
import { type Material, type Piece, readMaterial, type Selection } from "../workspace/material.ts";

/** As much of the material as one prompt takes. */
export interface Part {
  paths: string[];
  /** Markdown. */
  text: string;
}

/** About 25,000 tokens. A model reads a longer text less closely. */
export const MAX_PART_LENGTH = 100_000;

export const materialTask: Task<{ commit: string; selection: Selection }, Material> = {
  name: "material",
  run: ({ commit, selection }, { workspace }) => readMaterial(workspace.history, commit, selection),
};

/** Packs the pieces in order. A piece is cut only if no part could hold it whole. */
export function partsOf(pieces: readonly Piece[]): Part[] {
  const parts: Part[] = [];
  for (const { path, kind, text } of pieces) {
    const slices = slicesOf(text);
    for (const [index, slice] of slices.entries()) {
      const which = slices.length > 1 ? `, slice ${index + 1} of ${slices.length}` : "";
      const title = `${oneLine(path, 500)} (${kind === "diff" ? "its diff" : "the file"}${which})`;
      const section = `### ${title}\n\n${fenced(slice, kind === "diff" ? "diff" : "")}\n\n`;
      const last = parts.at(-1);
      if (last && last.text.length + section.length <= MAX_PART_LENGTH) {
        last.text += section;
        last.paths.push(path);
      } else parts.push({ paths: [path], text: section });
    }
  }
  return parts;
}

/** Cuts at line ends, where there are any. */
function slicesOf(text: string): string[] {
  const slices: string[] = [];
  let rest = text;
  while (rest.length > MAX_PART_LENGTH) {
    const end = rest.slice(0, MAX_PART_LENGTH).lastIndexOf("\n") + 1 || MAX_PART_LENGTH;
    slices.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return [...slices, rest];
}
