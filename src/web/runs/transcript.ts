import { lineBatches } from "../../system/lines.ts";
import { clip, parseJson } from "../../system/text.ts";
import type { Transcript, TranscriptTurn } from "../views.ts";
import { STREAMS } from "./streams.ts";

const PAGE_LENGTH = 100_000;
const MAX_LINES = 2000;
const MAX_TEXT_LENGTH = 20_000;
const MAX_OUTPUT_LENGTH = 4000;

/** A page of what an agent of this type printed, from a line on. */
export function transcriptOf(file: string | undefined, agentType: string, from: number): Transcript {
  const turns: TranscriptTurn[] = [];
  let [number, length] = [0, 0];
  for (const lines of file ? lineBatches(file) : []) {
    for (const line of lines) {
      if (number++ < from) continue;
      if (length >= PAGE_LENGTH || number - from > MAX_LINES) return { turns, next: number - 1 };
      for (const turn of turnsOf(line, agentType)) {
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

function turnsOf(line: string, agentType: string): TranscriptTurn[] {
  const stream = STREAMS.get(agentType);
  if (!stream || !line.startsWith("{")) return [{ kind: "text", text: `${line}\n` }];
  return stream.safeParse(parseJson(line)).data ?? [];
}
