import type { VNode } from "preact";
import type { MatterView, OfferView } from "../../views.ts";
import { Badge } from "../parts/badge.tsx";
import { LongList } from "../parts/reveal.tsx";
import { Facts, Prose } from "../parts/text.tsx";
import { asking } from "./asking.ts";

const AT_ONCE = 10;

export function Matters({ matters }: { matters: MatterView[] }): VNode {
  return (
    <LongList items={matters} atOnce={AT_ONCE}>
      {(shown) => (
        <ul class="card matters">
          {shown.map((matter) => (
            <Matter key={`${matter.route} ${matter.subject}`} matter={matter} />
          ))}
        </ul>
      )}
    </LongList>
  );
}

function Matter({ matter }: { matter: MatterView }): VNode {
  const { state, kind, route, run, facts, offers } = matter;
  const [name, fact = ""] = facts[0] ?? [];
  const subject = <Subject matter={matter} />;
  return (
    <li>
      <Badge word={state} />
      <div>
        {route ? (
          <a class="subject" href={`#/${route}`} data-item>
            {subject}
          </a>
        ) : (
          <span class="subject" tabIndex={-1} data-item>
            {subject}
          </span>
        )}
        <p class="detail">
          {fact && <span class="faint">{name}: </span>}
          <Prose text={fact} />
        </p>
        <Warning matter={matter} />
        <Facts lead={kind} facts={[run?.split("-").at(-1)]} />
      </div>
      <Offers matter={matter} offers={offers.filter(({ weight }) => weight !== "minor")} />
    </li>
  );
}

export function Subject({ matter: { subject, isCode } }: { matter: MatterView }): VNode {
  return isCode ? <code class="verbatim">{subject}</code> : <Prose text={subject} />;
}

export function Warning({ matter: { warning } }: { matter: MatterView }): VNode | null {
  if (!warning) return null;
  return (
    <p class="detail against">
      <Prose text={warning} />
    </p>
  );
}

export function Offers(props: { matter: MatterView; offers?: OfferView[]; hasShortcuts?: boolean }): VNode {
  const { matter, offers = matter.offers, hasShortcuts } = props;
  return (
    <div class="controls">
      {offers.map((offer) => (
        <button
          key={offer.label}
          type="button"
          class={offer.weight === "main" ? "primary" : ""}
          data-key={hasShortcuts && offer.takesNote ? "s" : undefined}
          onClick={() => asking.set({ matter, offer })}
        >
          {offer.label}
        </button>
      ))}
    </div>
  );
}
