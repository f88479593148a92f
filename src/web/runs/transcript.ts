import { AGENT_KINDS } from "../../agents/index.ts";
import { detailOf, type StreamParser, StreamState } from "../../agents/progress.ts";
import type { StreamEvent } from "../../agents/stream-events.ts";
import { lineBatches } from "../../system/lines.ts";
import { clip, parseJson } from "../../system/text.ts";
import type { Transcript, TranscriptTurn } from "../views.ts";

const PAGE_LENGTH = 100_000;
const MAX_LINES = 2000;
const MAX_TEXT_LENGTH = 20_000;
const MAX_OUTPUT_LENGTH = 4000;

/** A page of what an agent of this type printed, from a line on. */
export async function transcriptOf(file: string | undefined, agentType: string, from: number): Promise<Transcript> {
  const turnsOf = lineReader(await AGENT_KINDS.find(({ type }) => type === agentType)?.loadParser?.());
  const turns: TranscriptTurn[] = [];
  let [number, length] = [0, 0];
  for (const lines of file ? lineBatches(file) : []) {
    for (const line of lines) {
      if (number++ < from) continue;
      if (length >= PAGE_LENGTH || number - from > MAX_LINES) return { turns, next: number - 1 };
      for (const turn of turnsOf(line)) {
        const text = clip(turn.text, turn.kind === "text" ? MAX_TEXT_LENGTH : MAX_OUTPUT_LENGTH);
        const last = turns.at(-1);
        // Prose arrives in pieces.
        if (turn.kind === "text" && last?.kind === "text") last.text += text;
        else if (text !== "" || turn.kind === "tool") turns.push({ ...turn, text });
        length += text.length;
      }
    }
  }
  return { turns, next: null };
}

/** Reads with the parser that followed the call. An agent that has none prints plain text. */
function lineReader(parser: StreamParser | undefined): (line: string) => TranscriptTurn[] {
  const events: StreamEvent[] = [];
  // The call is over, so there is nothing to end, and no overage to refuse.
  const progress = new StreamState(
    (event) => events.push(event),
    () => {},
  );
  const reader = parser?.(progress, { allowOverage: true });
  return (line) => {
    if (!reader || !line.startsWith("{")) return [{ kind: "text", text: `${line}\n` }];
    reader.onEvent(parseJson(line));
    return events.splice(0).flatMap((event) => turnOf(event) ?? []);
  };
}

function turnOf(event: StreamEvent): TranscriptTurn | undefined {
  switch (event.type) {
    case "text":
      return { kind: "text", text: event.isWhole ? `${event.text}\n\n` : event.text };
    case "aside":
      return { kind: "text", text: `${event.text}\n\n` };
    case "tool-call": {
      const { tool, detail, input } = event;
      const text = detail || detailOf(input) || (Object.keys(input).length > 0 ? JSON.stringify(input) : "");
      return { kind: "tool", tool, text };
    }
    case "tool-result":
      return { kind: event.hasFailed ? "error" : "output", text: event.output };
    case "error":
      return { kind: "error", text: event.message };
    case "usage":
      return undefined;
  }
}
