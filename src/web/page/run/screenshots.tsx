import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RunView, Screenshot, ScreenshotView } from "../../views.ts";
import { Dialog } from "../parts/dialog.tsx";
import { Pending } from "../parts/placeholders.tsx";
import { LongList } from "../parts/reveal.tsx";
import { useAnswer } from "../source.ts";

export function Screenshots({ run, screenshots }: { run: RunView; screenshots: Screenshot[] }): VNode | null {
  if (screenshots.length === 0) return null;
  return (
    <div class="screenshots">
      <LongList items={screenshots} atOnce={8}>
        {(shown) => shown.map((screenshot) => <Picture key={screenshot.id} run={run} {...screenshot} />)}
      </LongList>
    </div>
  );
}

function Picture({ run, id, name }: Screenshot & { run: RunView }): VNode {
  const { view, problem } = useAnswer<ScreenshotView>(`runs/${run.id}/screenshots/${id}`);
  const [isEnlarged, setEnlarged] = useState(false);
  const image = view && <img src={view.url} alt={name} />;
  return (
    <figure>
      {image ? (
        <button type="button" onClick={() => setEnlarged(true)} data-item>
          {image}
        </button>
      ) : (
        <Pending problem={problem} />
      )}
      <figcaption>{name}</figcaption>
      {isEnlarged && (
        <Dialog title={name} onClose={() => setEnlarged(false)}>
          {image}
        </Dialog>
      )}
    </figure>
  );
}
