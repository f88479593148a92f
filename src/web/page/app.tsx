import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Confirmation } from "./decisions/confirmation.tsx";
import { SHORTCUTS } from "./keys.ts";
import { MemoryPage } from "./memory/memory.tsx";
import { Dialog } from "./parts/dialog.tsx";
import { Icon, Logo } from "./parts/icon.tsx";
import { Toast } from "./parts/toast.tsx";
import { useRoute } from "./route.ts";
import { RunPage } from "./run/run.tsx";
import { RunsPage } from "./runs.tsx";
import { useShared } from "./shared-value.ts";
import { isConnected, preamble } from "./source.ts";

export function App(): VNode {
  const { path, query } = useRoute();
  const [section, id, tab] = path;
  const run = preamble.shared?.run ?? (section === "runs" ? id : undefined);
  return (
    <>
      <Bar isMemory={section === "memory"} />
      {!useShared(isConnected) && (
        <p class="offline" role="alert">
          pawl does not answer, so this may be out of date. Run <code>pawl ui</code> again, and open its new address.
        </p>
      )}
      <main>
        {run ? (
          <RunPage key={run} id={run} tab={tab} query={query} />
        ) : section === "memory" ? (
          <MemoryPage isGlobal={id === "global"} />
        ) : (
          <RunsPage query={query} />
        )}
      </main>
      <Confirmation />
      <Toast />
    </>
  );
}

function Bar({ isMemory }: { isMemory: boolean }): VNode {
  const [showsKeys, setShowsKeys] = useState(false);
  return (
    <header class="bar">
      <div class="bar-content">
        <a class="brand" href="#/" aria-label="pawl">
          <Logo />
          <b>pawl</b>
        </a>
        <span class="project">{preamble.project}</span>
        {preamble.shared ? (
          <span class="tag">Snapshot</span>
        ) : (
          <nav aria-label="Sections">
            <a href="#/" data-key="r" aria-current={!isMemory && "page"}>
              Runs
            </a>
            <a href="#/memory" data-key="m" aria-current={isMemory && "page"}>
              Memory
            </a>
          </nav>
        )}
        <button type="button" class="quiet keys" data-key="?" aria-label="Keys" onClick={() => setShowsKeys(true)}>
          <Icon name="keys" />
        </button>
        <button type="button" class="quiet" data-key="t" aria-label="Light or dark" onClick={switchTheme}>
          <Icon name="theme" />
        </button>
      </div>
      {showsKeys && (
        <Dialog title="Keys" onClose={() => setShowsKeys(false)}>
          <dl class="shortcuts">
            {SHORTCUTS.map(([keys, meaning]) => (
              <div key={meaning}>
                <dt>
                  {keys.map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </dt>
                <dd>{meaning}</dd>
              </div>
            ))}
          </dl>
        </Dialog>
      )}
    </header>
  );
}

/** The system's choice holds until this is asked. */
function switchTheme(): void {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}
