import { useEffect } from "preact/hooks";
import { SharedValue, useShared } from "./shared-value.ts";

// The route is the address's fragment, so that the token before it stays and a shared file can have one too.

const fragment = new SharedValue(location.hash);
addEventListener("hashchange", () => fragment.set(location.hash));

export function useRoute(): { path: string[]; query: URLSearchParams } {
  const [path = "", query] = useShared(fragment).slice(1).split("?");
  return { path: path.split("/").filter(Boolean), query: new URLSearchParams(query) };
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
  history.replaceState(null, "", link);
  fragment.set(link);
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title.slice(0, 80)} · pawl`;
  }, [title]);
}
