import { useEffect } from "preact/hooks";
import { goTo, type Place, presentPlace } from "./place.ts";
import { recall, remember } from "./session.ts";
import { SharedValue, useShared } from "./shared-value.ts";
import { preamble } from "./source.ts";

// The route is the address's fragment, so that the token before it stays and a shared file can have one too.

/** The state of an entry in the browser's history. */
interface Visit {
  id: string;
  /** The routes of the entries before it that show the same page, nearest first. */
  trail: string[];
}

const LONGEST_TRAIL = 20;

const fragment = new SharedValue(location.hash);
let visit: Visit = history.state ?? begin([]);
let isReturning = false;

/** Call it before the page is first drawn. */
export function followHistory(): void {
  history.scrollRestoration = "manual";
  goTo(recall<Place>(visit.id));
  addEventListener("pagehide", () => remember(visit.id, presentPlace()));
  addEventListener("popstate", () => {
    // A link to the very same route makes no new entry, and yet clears the state.
    if (!history.state && location.hash === fragment.value) return history.replaceState(visit, "");
    // The page that is being left is still drawn.
    remember(visit.id, presentPlace());
    const isSamePage = pageOf(fragment.value) === pageOf(location.hash);
    visit = history.state ?? begin(isSamePage ? [fragment.value || "#/", ...visit.trail] : []);
    isReturning = false;
    fragment.set(location.hash);
    goTo(recall<Place>(visit.id) ?? (isSamePage ? undefined : { tops: [0], kept: {} }));
  });
}

export function useRoute(): { path: string[]; query: URLSearchParams } {
  const [path = "", query] = useShared(fragment).slice(1).split("?");
  return { path: path.split("/").filter(Boolean), query: new URLSearchParams(query) };
}

/** Like `useState`, for a choice that belongs in the address. */
export function useQuery(name: string, usual: string): [string, (value: string) => void] {
  const choose = (value: string): void => replaceRoute(linkWith({ [name]: value === usual ? "" : value }));
  return [useRoute().query.get(name) ?? usual, choose];
}

/** The present route with these parts of its query changed. An empty one is dropped. */
export function linkWith(changes: Record<string, string | number>): string {
  const [path, current] = location.hash.split("?");
  const merged = { ...Object.fromEntries(new URLSearchParams(current)), ...changes };
  const query = new URLSearchParams(
    Object.entries(merged).flatMap(([name, value]) => (value ? [[name, `${value}`]] : [])),
  );
  return `${path || "#/"}${query.size > 0 ? `?${query}` : ""}`;
}

/** Goes there without a new step in the browser's history. */
export function replaceRoute(link: string): void {
  history.replaceState(visit, "", link);
  fragment.set(link);
}

/** Goes Back to there if that is where the person came from, so that what they open and close leaves no steps behind. */
export function returnTo(link: string): void {
  if (isReturning || link === location.hash) return;
  const steps = visit.trail.indexOf(link) + 1;
  isReturning = steps > 0;
  if (isReturning) history.go(-steps);
  else replaceRoute(link);
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title.slice(0, 80)} · pawl`;
  }, [title]);
}

function begin(trail: string[]): Visit {
  const begun = { id: `visit ${Math.random()}`, trail: trail.slice(0, LONGEST_TRAIL) };
  history.replaceState(begun, "");
  return begun;
}

/** A run is one page, whatever its tab. A shared file opens with no route, and has one page. */
function pageOf(route: string): string {
  return preamble.shared
    ? ""
    : route
        .slice(2)
        .split(/[/?]/)
        .slice(0, route.startsWith("#/runs/") ? 2 : 1)
        .join("/");
}
