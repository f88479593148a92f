import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { NextCommand } from "../../../engine/events.ts";
import type { Answer } from "../source.ts";
import { Icon } from "./icon.tsx";

export type Note = [name: string, text: string | false | null | undefined];

const COPIED_MS = 1500;

/** Text in which backticks mark code. That is all the Markdown that is heeded: nothing becomes a link or an image. */
export function Prose({ text }: { text: string }): VNode {
  return (
    <span>{text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</span>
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

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** In place of an answer that is on its way, or has not come. */
export function Pending({ problem }: Answer<unknown>): VNode {
  if (!problem) return <p class="loading">Loading…</p>;
  return (
    <p class="callout warning" role="alert">
      <Prose text={problem} />
    </p>
  );
}

/** The first of a long list, and a button for more. */
export function Some<Item>(props: {
  items: Item[];
  atOnce: number;
  children(shown: Item[]): ComponentChildren;
}): VNode {
  const { items, atOnce, children } = props;
  const [shown, setShown] = useState(atOnce);
  return (
    <>
      {children(items.slice(0, shown))}
      {items.length > shown && (
        <button type="button" class="more" data-item onClick={() => setShown(shown + atOnce)}>
          Show more ({(items.length - shown).toLocaleString("en-US")} left)
        </button>
      )}
    </>
  );
}

/** Its content is drawn, and so asked for, only once it is open. */
export function Fold(props: { title: ComponentChildren; isOpen?: boolean; children: ComponentChildren }): VNode {
  const [isOpen, setOpen] = useState(props.isOpen ?? false);
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary data-item>
        <Icon name="chevron" />
        {props.title}
      </summary>
      {isOpen && props.children}
    </details>
  );
}
