import type { ComponentChildren, VNode } from "preact";
import { useKept } from "../place.ts";
import { Icon } from "./icon.tsx";

/** The first of a long list, and a button for more. */
export function LongList<Item>(props: {
  items: Item[];
  atOnce: number;
  children(shown: Item[]): ComponentChildren;
}): VNode {
  const { items, atOnce, children } = props;
  const [shown, setShown, more] = useKept<number, HTMLButtonElement>(atOnce);
  return (
    <>
      {children(items.slice(0, shown))}
      {items.length > shown && (
        <button ref={more} type="button" class="more" data-item onClick={() => setShown(shown + atOnce)}>
          Show more ({(items.length - shown).toLocaleString("en-US")} left)
        </button>
      )}
    </>
  );
}

/** Its content is drawn, and so asked for, only once it is open. */
export function Disclosure(props: { title: ComponentChildren; isOpen?: boolean; children: ComponentChildren }): VNode {
  const [isOpen, setOpen, summary] = useKept<boolean, HTMLElement>(props.isOpen ?? false);
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary ref={summary} data-item>
        <Icon name="chevron" />
        {props.title}
      </summary>
      {isOpen && props.children}
    </details>
  );
}
