import type { ComponentChildren, VNode } from "preact";
import { Prose } from "./text.tsx";

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** In place of an answer that is on its way, or has not come. */
export function Pending({ problem }: { problem?: string }): VNode {
  return problem ? <Problem text={problem} /> : <p class="loading">Loading…</p>;
}

export function Problem({ text }: { text: string }): VNode {
  return (
    <p class="callout warning" role="alert">
      <Prose text={text} />
    </p>
  );
}
