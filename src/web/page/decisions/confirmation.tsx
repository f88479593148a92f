import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { MatterView } from "../../views.ts";
import { Dialog } from "../parts/dialog.tsx";
import { Notes, Prose } from "../parts/text.tsx";
import { useRoute } from "../route.ts";
import { Diff } from "../run/diff.tsx";
import { useShared } from "../shared-value.ts";
import { type Asking, asking, confirm, draftOf, saveDraft } from "./asking.ts";
import { Subject, Warning } from "./matters.tsx";

const MAX_NOTE_LENGTH = 2000;

const close = (): void => asking.set(undefined);

/** Says what a button will do before it does it, and afterwards what pawl said. */
export function Confirmation(): VNode | null {
  const asked = useShared(asking);
  // Back leaves the question behind, with the page that asked it.
  useLayoutEffect(close, [useRoute().path.join("/")]);
  if (!asked) return null;
  const { offer, outcome } = asked;
  return outcome?.isDone ? (
    <Dialog key="done" title={`${offer.label}: done`} isFirm onClose={close}>
      <form method="dialog">
        <Said text={outcome.message} tone="good" />
        <footer>
          <button type="submit" class="primary" autofocus>
            OK
          </button>
        </footer>
      </form>
    </Dialog>
  ) : (
    <Dialog key={offer.id} title={offer.question} isFirm onClose={close}>
      <Question {...asked} />
    </Dialog>
  );
}

function Question({ matter, offer, isBusy, outcome }: Asking): VNode {
  const { id, label, effect, warning, weight, diff, takesNote, commandLine } = offer;
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        void confirm(takesNote && String(new FormData(event.currentTarget).get("note")));
      }}
    >
      <p class="callout">
        <Subject matter={matter} />
      </p>
      {matter.facts.length > 0 && <Notes notes={matter.facts} />}
      <Warning matter={matter} />
      <p>
        <Prose text={effect} />
      </p>
      {warning && <p class="callout warning verbatim">{warning}</p>}
      {takesNote ? <Note matter={matter} /> : <pre class="faint">$ {commandLine}</pre>}
      {diff && matter.run && <Diff run={{ id: matter.run, revision: id }} name={diff} />}
      <footer>
        {outcome && <Said text={outcome.message} tone="warning" />}
        <button type="button" onClick={close}>
          {isBusy ? "Hide" : "Cancel"}
        </button>
        <button type="submit" class={weight === "destructive" ? "danger" : "primary"} aria-disabled={isBusy}>
          {isBusy ? "Working…" : label}
        </button>
      </footer>
    </form>
  );
}

function Note({ matter }: { matter: MatterView }): VNode {
  return (
    <textarea
      name="note"
      aria-label="Note"
      rows={4}
      maxLength={MAX_NOTE_LENGTH}
      placeholder="Use the date library that is already there."
      required
      autofocus
      defaultValue={draftOf(matter)}
      onInput={({ currentTarget }) => saveDraft(matter, currentTarget.value)}
      onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
        if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit();
      }}
    />
  );
}

function Said({ text, tone }: { text: string; tone: "good" | "warning" }): VNode {
  return (
    <p class={`callout said ${tone}`} role="alert">
      <Prose text={text} />
    </p>
  );
}
