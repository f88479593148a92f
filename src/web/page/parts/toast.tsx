import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { SharedValue, useShared } from "../shared-value.ts";
import { Icon } from "./icon.tsx";
import { Prose } from "./text.tsx";

const SHOWN_MS = 8000;

export const lastMessage = new SharedValue("");

/** What pawl said to the last action. */
export function Toast(): VNode {
  const latest = useShared(lastMessage);
  useEffect(() => {
    const timer = setTimeout(() => lastMessage.set(""), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [latest]);
  return (
    <div role="status">
      {latest && (
        <p class="toast">
          <Icon name="good" />
          <Prose text={latest} />
        </p>
      )}
    </div>
  );
}
