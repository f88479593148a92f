import type { VNode } from "preact";
import type { CallView, RunView, TranscriptTurn } from "../../views.ts";
import { compact } from "../format.ts";
import { Badge } from "../parts/badge.tsx";
import { Choice } from "../parts/choice.tsx";
import { Pending } from "../parts/placeholders.tsx";
import { Facts } from "../parts/text.tsx";
import { useKept } from "../place.ts";
import { useQuery } from "../route.ts";
import { type Fetched, useAnswer } from "../source.ts";
import { Diff } from "./diff.tsx";
import { Drawer } from "./drawer.tsx";
import { Marks } from "./trials.tsx";

interface Props {
  run: RunView;
  number: number;
}

export function CallDrawer({ run, number }: Props): VNode {
  const { view: call, problem } = useCall(run, number, 0);
  const title = call ? `Call ${number}: ${call.role}` : `Call ${number}`;
  return (
    <Drawer title={title} query="call">
      {call ? <Call run={run} call={call} /> : <Pending problem={problem} />}
    </Drawer>
  );
}

function useCall(run: RunView, number: number, line: number): Fetched<CallView> {
  return useAnswer(`runs/${run.id}/calls/${number}/${line}`, run.isDriven ? "live" : run.revision);
}

function Call({ run, call }: { run: RunView; call: CallView }): VNode {
  const { status, agent, key, time, tokens, cost, failure, commit, prompt, stderr, isSuperseded } = call;
  const [chosen, choose] = useQuery("part", "Transcript");
  const parts: Record<string, VNode | false> = {
    Transcript: <Transcript run={run} call={call} />,
    Prompt: <pre class="card block">{prompt || "The prompt is no longer in the run's folder."}</pre>,
    Changes: commit !== null && <Diff run={run} name={commit} />,
    "Standard error": stderr.trim() !== "" && <pre class="card block">{stderr}</pre>,
  };
  const facts = [agent, time, tokens > 0 && `${compact(tokens)} tokens`, cost !== "unknown" && cost, key];
  const options = Object.keys(parts).flatMap((name) => (parts[name] ? { name, value: name } : []));
  return (
    <div class="stack">
      <div class="row">
        <Badge word={status} />
        <Facts facts={facts} />
      </div>
      {failure && <p class="callout bad">{failure}</p>}
      {call.trial && <Marks trial={call.trial} marks={call.marks} />}
      {isSuperseded ? (
        <p class="callout">This call was made again after a resume, and only the later one's files are kept.</p>
      ) : (
        <>
          <Choice label="Part of the call" options={options} chosen={chosen} onChoose={choose} />
          {parts[chosen] || parts.Transcript}
        </>
      )}
    </div>
  );
}

function Transcript({ run, call }: { run: RunView; call: CallView }): VNode {
  const [showsNext, setShowsNext, more] = useKept<boolean, HTMLButtonElement>(false);
  const { turns, next } = call.transcript;
  if (turns.length === 0 && next === null) {
    return <p class="faint">{call.status === "running" ? "Nothing printed yet." : "The agent printed nothing."}</p>;
  }
  return (
    <div class="transcript">
      {turns.map((turn, index) => (
        <TurnText key={index} turn={turn} />
      ))}
      {next !== null &&
        (showsNext ? (
          <NextPage run={run} number={call.number} line={next} />
        ) : (
          <button ref={more} type="button" class="more" onClick={() => setShowsNext(true)}>
            Show more
          </button>
        ))}
    </div>
  );
}

function NextPage({ run, number, line }: Props & { line: number }): VNode {
  const { view: call, problem } = useCall(run, number, line);
  return call ? <Transcript run={run} call={call} /> : <Pending problem={problem} />;
}

function TurnText({ turn }: { turn: TranscriptTurn }): VNode {
  if (turn.kind !== "tool") return <pre class={`turn turn-${turn.kind}`}>{readable(turn.text.trimEnd())}</pre>;
  return (
    <p class="turn turn-tool">
      <b>{turn.tool}</b> {turn.text}
    </p>
  );
}

/** A structured reply comes on one line. */
function readable(text: string): string {
  try {
    return text.startsWith("{") ? JSON.stringify(JSON.parse(text), null, 2) : text;
  } catch {
    return text;
  }
}
