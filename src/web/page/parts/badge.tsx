import type { VNode } from "preact";

export type Tone = "good" | "bad" | "warning" | "active" | "plain";

/** Every word that pawl uses for how something stands. Any other is plain. */
const WORDS: Record<Exclude<Tone, "plain">, string[]> = {
  good: [
    "done",
    "kept",
    "fixed",
    "yes",
    "working",
    "proven",
    "adopted",
    "needed",
    "observed useful",
    "answered",
    "passes",
    "passed",
    "allowed",
    "used",
    "won",
  ],
  bad: [
    "failed",
    "damaged",
    "unreadable",
    "rolled back",
    "no",
    "failing",
    "harmful",
    "invalid",
    "set aside",
    "fails",
    "refused",
  ],
  warning: [
    "exhausted",
    "stalled",
    "blocked",
    "interrupted",
    "deferred",
    "partly",
    "held",
    "unused",
    "fell short",
    "allowed to fail",
    "put back",
    "broken",
    "left out",
    "cannot run",
  ],
  active: ["running", "waiting", "building", "built", "on trial", "saved", "testing"],
};

export function toneOf(word: string): Tone {
  return (["good", "bad", "warning", "active"] as const).find((tone) => WORDS[tone].includes(word)) ?? "plain";
}

export function Badge({ word, tone = toneOf(word) }: { word: string; tone?: Tone }): VNode {
  return <span class={`badge ${tone}${word === "running" ? " pulsing" : ""}`}>{word}</span>;
}
