import type { Nodes } from "mdast";
import { parseMarkdown } from "../../system/markdown.ts";
import { printable } from "../../system/text.ts";

/** One that is never closed hides all the rest. */
const HTML_COMMENT = /<!--[\s\S]*?(?:-->|$)/g;
/** The joiners and the first selectors stay: emoji and several scripts are spelled with them. */
const INVISIBLE = /(?!\u200c|\u200d|\ufe0e|\ufe0f)\p{Default_Ignorable_Code_Point}/gu;

/** Markdown without what GitHub's page does not show. Whoever chose the issue has not seen that, so no agent is to. */
export function visibleText(markdown: string): string {
  const text = markdown.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const parsed = parseMarkdown(text);
  const shown = parsed.kind === "parsed" ? withoutHidden(text, nodesOf(parsed.root)) : text.replace(HTML_COMMENT, "");
  return visibleCharacters(shown).trim();
}

export function visibleCharacters(text: string): string {
  return printable(text).replace(INVISIBLE, "");
}

/** By the tree, since a comment in a block of code is shown, and may be the very thing that the issue is about. */
function withoutHidden(text: string, nodes: Nodes[]): string {
  const used = new Set(nodes.flatMap((node) => ("referenceType" in node ? node.identifier : [])));
  let [shown, done] = ["", 0];
  for (const node of nodes) {
    // `[//]: # (words)` is the other way to write a comment.
    if (node.type !== "html" && (node.type !== "definition" || used.has(node.identifier))) continue;
    const [start = done, end = done] = [node.position?.start.offset, node.position?.end.offset];
    shown += text.slice(done, start) + (node.type === "html" ? text.slice(start, end).replace(HTML_COMMENT, "") : "");
    done = end;
  }
  return shown + text.slice(done);
}

/** In the order of the text. */
function nodesOf(node: Nodes): Nodes[] {
  return [node, ...("children" in node ? node.children.flatMap(nodesOf) : [])];
}
