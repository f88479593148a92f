import type { VNode } from "preact";
import type { CallRow } from "../../views.ts";
import { dotted } from "../format.ts";
import { toneOf } from "../parts/badge.tsx";
import { LongList } from "../parts/reveal.tsx";
import { linkWith } from "../route.ts";

/** Each leads to its transcript. Those that are running are never folded away. */
export function Calls({ calls }: { calls: CallRow[] }): VNode {
  const chips = (shown: CallRow[]): VNode[] => shown.map((call) => <Chip key={call.number} call={call} />);
  return (
    <div class="calls">
      <LongList items={calls.filter(({ status }) => status !== "running")} atOnce={12}>
        {chips}
      </LongList>
      {chips(calls.filter(({ status }) => status === "running"))}
    </div>
  );
}

function Chip({ call: { number, key, role, label, status, time, trial } }: { call: CallRow }): VNode {
  const effort = dotted(label, status === "answered" ? time : `${status} ${time}`);
  return (
    <a class={`call ${status}`} href={linkWith({ call: number })} title={key} data-item>
      {role}
      <small>{trial ? dotted(`eval ${trial.eval.id}`, trial.arm) : effort}</small>
      {trial && <small class={toneOf(trial.result)}>{trial.result}</small>}
    </a>
  );
}
