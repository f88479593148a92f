import type { ComponentChildren, VNode } from "preact";
import { Dialog } from "../parts/dialog.tsx";
import { linkWith, returnTo } from "../route.ts";

interface Props {
  title: string;
  /** The part of the address's query that opens it. What is chosen inside it is `part`. */
  query: string;
  children: ComponentChildren;
}

export function Drawer({ title, query, children }: Props): VNode {
  return (
    <Dialog title={title} isDrawer onClose={() => returnTo(linkWith({ [query]: "", part: "" }))}>
      {children}
    </Dialog>
  );
}
