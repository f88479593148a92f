import type { VNode } from "preact";
import type { DiffView, RunView } from "../../views.ts";
import { Pending } from "../parts/placeholders.tsx";
import { Disclosure } from "../parts/reveal.tsx";
import { useAnswer } from "../source.ts";

interface FileDiff {
  path: string;
  movedFrom: string | undefined;
  lines: DiffLine[];
}

interface DiffLine {
  kind: "added" | "removed" | "same" | "note";
  number?: number;
  text: string;
}

/** A longer file starts folded, so that it does not bury the others. */
const MAX_OPEN_LINES = 400;

interface Props {
  run: Pick<RunView, "id" | "revision">;
  name: string;
}

export function FoldedDiff({ title, ...diff }: Props & { title: string }): VNode {
  return (
    <Disclosure title={title}>
      <Diff {...diff} />
    </Disclosure>
  );
}

export function Diff({ run, name }: Props): VNode {
  // A commit's diff is the same for ever.
  const revision = /^[\da-f]+$/.test(name) ? "" : run.revision;
  const { view, problem } = useAnswer<DiffView>(`runs/${run.id}/diffs/${name}`, revision);
  if (!view) return <Pending problem={problem} />;
  const sections = view.patch.split(/^(?=diff --git )/m).filter(Boolean);
  return (
    <div class="stack diff">
      {sections.map(parseSection).map((file, index) => (
        <File key={`${index} ${file.path}`} {...file} />
      ))}
      {view.omissions.length > 0 && <p class="callout">Not shown whole: {view.omissions.join(", ")}</p>}
      {sections.length + view.omissions.length === 0 && <p class="faint">No file changed.</p>}
    </div>
  );
}

function File({ path, movedFrom, lines }: FileDiff): VNode {
  const countOf = (wanted: DiffLine["kind"]): number => lines.filter(({ kind }) => kind === wanted).length;
  const title = (
    <>
      <span class="path">{movedFrom ? `${movedFrom} → ${path}` : path}</span>
      {movedFrom && <span class="tag">moved</span>}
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
  const renamed = (end: string): string | undefined => RegExp(`^rename ${end} "?(.*?)"?$`, "m").exec(section)?.[1];
  // Unless the file has moved, the heading names one path twice.
  const path = renamed("to") ?? /^diff --git "?a\/(.*?)"? "?b\/\1"?$/.exec(heading)?.[1] ?? heading;
  const lines: DiffLine[] = [];
  let at: { old: number; new: number } | undefined;
  for (const line of rest) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (hunk) at = { old: Number(hunk[1]), new: Number(hunk[2]) };
    if (!at) {
      if (!/^(index|---|\+\+\+|similarity|rename) /.test(line))
        lines.push({ kind: "note", text: line.replace(/ mode 100644$/, "") });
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
  if (lines.length === 0) lines.push({ kind: "note", text: "Its content is the same." });
  return {
    path,
    movedFrom: renamed("from"),
    lines: lines.map((line) => ({ ...line, number: line.number || undefined })),
  };
}
