import type { VNode } from "preact";
import type { DiffView, RunView } from "../../views.ts";
import { Pending } from "../parts/placeholders.tsx";
import { Disclosure } from "../parts/reveal.tsx";
import { useAnswer } from "../source.ts";

interface FileDiff {
  path: string;
  lines: DiffLine[];
}

interface DiffLine {
  kind: "added" | "removed" | "same" | "note";
  number?: number;
  text: string;
}

/** A longer file starts folded, so that it does not bury the others. */
const MAX_OPEN_LINES = 400;

export function Diff({ run, commit }: { run: RunView; commit: string }): VNode {
  const { view, problem } = useAnswer<DiffView>(`runs/${run.id}/diffs/${commit}`, commit === "all" ? run.revision : "");
  if (!view) return <Pending problem={problem} />;
  const sections = view.patch.split(/^(?=diff --git )/m).filter(Boolean);
  return (
    <div class="stack diff">
      {sections.map(parseSection).map((file) => (
        <File key={file.path} {...file} />
      ))}
      {view.omissions.length > 0 && <p class="callout">Not shown whole: {view.omissions.join(", ")}</p>}
      {sections.length + view.omissions.length === 0 && <p class="faint">No file changed.</p>}
    </div>
  );
}

function File({ path, lines }: FileDiff): VNode {
  const countOf = (wanted: DiffLine["kind"]): number => lines.filter(({ kind }) => kind === wanted).length;
  const title = (
    <>
      <span class="path">{path}</span>
      <span class="plus">+{countOf("added")}</span>
      <span class="minus">−{countOf("removed")}</span>
    </>
  );
  return (
    <div class="card file">
      <Disclosure title={title} isOpen={lines.length <= MAX_OPEN_LINES}>
        <div class="code">
          {lines.map(({ kind, number, text }, index) => (
            <div key={index} class={kind} data-number={number}>
              {text}
            </div>
          ))}
        </div>
      </Disclosure>
    </div>
  );
}

function parseSection(section: string): FileDiff {
  const [heading = "", ...rest] = section.replace(/\n$/, "").split("\n");
  // With no renames, the heading names one path twice.
  const path = /^diff --git "?a\/(.*?)"? "?b\/\1"?$/.exec(heading)?.[1] ?? heading;
  const lines: DiffLine[] = [];
  let at: { old: number; new: number } | undefined;
  for (const line of rest) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (hunk) at = { old: Number(hunk[1]), new: Number(hunk[2]) };
    if (!at) {
      if (!/^(index|---|\+\+\+) /.test(line)) lines.push({ kind: "note", text: line.replace(/ mode 100644$/, "") });
    } else if (line.startsWith("+")) lines.push({ kind: "added", number: at.new++, text: line.slice(1) });
    else if (line.startsWith("-")) lines.push({ kind: "removed", number: at.old++, text: line.slice(1) });
    else if (line.startsWith(" ")) {
      lines.push({ kind: "same", number: at.new++, text: line.slice(1) });
      at.old++;
    } else {
      // Past a stretch that was left out, the numbers are unknown until the next hunk.
      if (line.startsWith("[…")) at = { old: Number.NaN, new: Number.NaN };
      lines.push({ kind: "note", text: line });
    }
  }
  return { path, lines: lines.map((line) => ({ ...line, number: line.number || undefined })) };
}
