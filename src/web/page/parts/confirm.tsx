import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Action } from "../../actions.ts";
import { act } from "../source.ts";
import { Dialog } from "./dialog.tsx";
import { Icon, type IconName } from "./icon.tsx";
import { Problem } from "./placeholders.tsx";

interface Props {
  label: string;
  title: string;
  icon?: IconName;
  shortcut?: string;
  isDestructive?: boolean;
  action(form: FormData): Action;
  /** What will happen, and any field that the action needs. */
  children: ComponentChildren;
}

/** A button that says what it will do before it does it. */
export function Confirm({ label, title, icon, shortcut, isDestructive, action, children }: Props): VNode {
  const [stage, setStage] = useState<"closed" | "open" | "busy">("closed");
  const [problem, setProblem] = useState<string>();
  const submit = async (form: HTMLFormElement): Promise<void> => {
    setStage("busy");
    const refused = await act(action(new FormData(form)));
    setProblem(refused);
    setStage(refused ? "open" : "closed");
  };
  return (
    <>
      <button type="button" data-key={shortcut} onClick={() => setStage("open")}>
        {icon && <Icon name={icon} />}
        {label}
      </button>
      {stage !== "closed" && (
        <Dialog title={title} onClose={() => setStage("closed")}>
          <form
            onSubmit={(event) => {
              event.preventDefault();
              void submit(event.currentTarget);
            }}
          >
            {children}
            {problem && <Problem text={problem} />}
            <footer>
              <button type="button" onClick={() => setStage("closed")}>
                Cancel
              </button>
              <button type="submit" class={isDestructive ? "danger" : "primary"} disabled={stage === "busy"}>
                {label}
              </button>
            </footer>
          </form>
        </Dialog>
      )}
    </>
  );
}
