import type { VNode } from "preact";
import type { MatterView } from "../../views.ts";
import { useAnswer } from "../source.ts";
import { Matters, Offers } from "./matters.tsx";

/** What can be done with a run, and with what it has left. A shared file has none of it. */
export function RunDecisions({ id }: { id: string }): VNode {
  const [own, ...left] = useAnswer<MatterView[]>(`matters/${id}`, "live").view ?? [];
  return (
    <aside class="decisions" aria-label="Decisions">
      {own && own.offers.length > 0 && <Offers matter={own} hasShortcuts />}
      {left.length > 0 && <Matters matters={left} />}
    </aside>
  );
}
