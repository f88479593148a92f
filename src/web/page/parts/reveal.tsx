import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

/** The first of a long list, and a button for more. */
export function LongList<Item>(props: {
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
export function Disclosure(props: { title: ComponentChildren; isOpen?: boolean; children: ComponentChildren }): VNode {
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
