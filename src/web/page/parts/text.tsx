import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { NextCommand } from "../../../engine/events.ts";
import type { Optional } from "../format.ts";
import { Icon } from "./icon.tsx";

export type Note = [name: string, text: Optional];

const COPIED_MS = 1500;

/** Text in which backticks mark code. That is all the Markdown that is heeded: nothing becomes a link or an image. */
export function Prose({ text }: { text: string }): VNode {
  return (
    <span>{text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</span>
  );
}

/** Short facts on one line, after a lead in bold. Those that are empty are left out. */
export function Facts({ lead, facts }: { lead?: string; facts: Optional[] }): VNode {
  return (
    <p class="facts">
      {lead && <b>{lead}</b>}
      {facts.map((fact, index) => fact && <span key={index}>{fact}</span>)}
    </p>
  );
}

/** A name beside each text. One with no text is left out. */
export function Notes({ notes }: { notes: Note[] }): VNode {
  return (
    <dl class="notes">
      {notes.map(
        ([name, text], index) =>
          text && (
            <div key={index}>
              <dt>{name}</dt>
              <dd>
                <Prose text={text} />
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function Commands({ commands }: { commands: NextCommand[] }): VNode {
  const [copied, setCopied] = useState("");
  const copy = async (command: string): Promise<void> => {
    await navigator.clipboard.writeText(command);
    setCopied(command);
    setTimeout(() => setCopied(""), COPIED_MS);
  };
  return (
    <ul class="commands">
      {commands.map(({ command, purpose }) => (
        <li key={command}>
          <code>{command}</code>
          <span>{purpose}</span>
          <button type="button" class="quiet" aria-label={`Copy ${command}`} onClick={() => copy(command)}>
            <Icon name={copied === command ? "good" : "copy"} />
          </button>
        </li>
      ))}
    </ul>
  );
}
