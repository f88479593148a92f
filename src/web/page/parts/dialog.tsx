import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "./icon.tsx";

interface Props {
  title: string;
  /** At the window's edge, for something long to read. */
  isDrawer?: boolean;
  /** No slip closes it or presses its buttons: neither a click outside, nor the second half of a double click. */
  isFirm?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

/** Open for as long as it is drawn. The browser holds the focus inside it, and gives it back. */
export function Dialog({ title, isDrawer, isFirm, onClose, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      class={isDrawer ? "drawer" : "modal"}
      aria-label={title}
      closedby={isFirm ? "closerequest" : "any"}
      onClickCapture={isFirm ? ignoreSecondClick : undefined}
      onMouseDown={isFirm ? keepFocus : undefined}
      // One that is no longer drawn has not been closed by the person.
      onClose={({ currentTarget }) => currentTarget.isConnected && onClose()}
    >
      <header>
        <h2>{title}</h2>
        <button type="button" class="quiet" aria-label="Close" onClick={onClose}>
          <Icon name="close" />
        </button>
      </header>
      {children}
    </dialog>
  );
}

/** A click outside is one on the dialog itself, which would take the keys away from what is being typed. */
function keepFocus(event: MouseEvent): void {
  if (event.target === event.currentTarget) event.preventDefault();
}

function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}
