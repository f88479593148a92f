import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

// A browser brings a person back to where they were only on a page that is there at once. This one comes in parts.

/** Where a person is on a page, as far as its address does not say. An element is named by its selector. */
export interface Place {
  /** How far each of `SCROLLERS` is scrolled. */
  tops: number[];
  focus?: string;
  /** What they have unfolded. */
  kept: Record<string, unknown>;
}

const SCROLLERS = ["html", "dialog.drawer"];
const SIGNS_OF_LIFE = ["wheel", "touchstart", "pointerdown", "keydown"];

const keepers = new Set<() => [string, unknown][]>();
/** Where the page is being taken, until the person goes on by themselves. */
let wanted: Place | undefined;
let reached = "";

const changes = new MutationObserver(approach);
for (const sign of SIGNS_OF_LIFE) addEventListener(sign, () => goTo(undefined), { capture: true, passive: true });
addEventListener("scroll", () => `${tops()}` === reached || goTo(undefined), { capture: true });

export function presentPlace(): Place {
  const kept = Object.fromEntries([...keepers].flatMap((keeper) => keeper()));
  if (wanted) return { ...wanted, kept: { ...wanted.kept, ...kept } };
  const focused = document.activeElement?.closest("main *");
  return { tops: tops(), focus: focused ? selectorOf(focused) : undefined, kept };
}

/** Goes there as the page's parts arrive. */
export function goTo(place: Place | undefined): void {
  wanted = place;
  if (place) changes.observe(document.body, { subtree: true, childList: true, attributes: true });
  else changes.disconnect();
  approach();
}

/** Like `useState`, for what is part of the place. It is known by the element that holds the one with the `ref`. */
export function useKept<Value, Part extends Element>(
  initial: Value,
): [Value, (value: Value) => void, RefObject<Part | null>] {
  const [value, setValue] = useState(initial);
  const part = useRef<Part>(null);
  const holder = useRef<Element | null>(null);
  useLayoutEffect(() => {
    if (holder.current || !part.current?.parentElement) return;
    holder.current = part.current.parentElement;
    // The same component has kept it.
    const kept = wanted?.kept[selectorOf(holder.current)] as Value | undefined;
    if (kept !== undefined) setValue(kept);
  });
  useLayoutEffect(() => {
    if (value === initial) return;
    const keeper = (): [string, Value][] => (holder.current ? [[selectorOf(holder.current), value]] : []);
    keepers.add(keeper);
    return () => void keepers.delete(keeper);
  }, [value, initial]);
  return [value, setValue, part];
}

function approach(): void {
  if (!wanted) return;
  const { focus } = wanted;
  if (focus) document.querySelector<HTMLElement>(focus)?.focus({ preventScroll: true });
  for (const [index, top] of wanted.tops.entries()) document.querySelector(`${SCROLLERS[index]}`)?.scrollTo(0, top);
  reached = `${tops()}`;
}

function tops(): number[] {
  return SCROLLERS.map((selector) => document.querySelector(selector)?.scrollTop ?? 0);
}

/** By its place among its like, so that a notice which comes or goes above it does not rename it. */
function selectorOf(element: Element): string {
  const { parentElement, localName } = element;
  if (!parentElement) return localName;
  const likes = [...parentElement.children].filter((other) => other.localName === localName);
  return `${selectorOf(parentElement)}>${localName}:nth-of-type(${likes.indexOf(element) + 1})`;
}
