import type { VNode } from "preact";
import { linkWith } from "../route.ts";

interface Props {
  page: number;
  pages: number;
  /** The part of the address's query that holds the page. */
  query: string;
}

export function Pager({ page, pages, query }: Props): VNode | null {
  if (pages <= 1) return null;
  const link = (name: string, to: number): VNode =>
    to === page || to < 1 || to > pages ? (
      <span class="faint">{name}</span>
    ) : (
      <a href={linkWith({ [query]: to })}>{name}</a>
    );
  return (
    <nav class="pager" aria-label="Pages">
      {link("First", 1)}
      {link("Earlier", page - 1)}
      <b>{`Page ${page} of ${pages}`}</b>
      {link("Later", page + 1)}
      {link("Last", pages)}
    </nav>
  );
}
