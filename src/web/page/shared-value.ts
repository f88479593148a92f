import { useLayoutEffect, useState } from "preact/hooks";

/** A value that any code may set, and that redraws the components which use it. */
export class SharedValue<Value> {
  private readonly listeners = new Set<(value: Value) => void>();

  constructor(private value: Value) {}

  set(value: Value): void {
    this.value = value;
    for (const listener of this.listeners) listener(value);
  }

  use = (): Value => useShared(this.value, this.listeners);
}

function useShared<Value>(initial: Value, listeners: Set<(value: Value) => void>): Value {
  const [value, setValue] = useState(initial);
  useLayoutEffect(() => {
    listeners.add(setValue);
    return () => void listeners.delete(setValue);
  }, [listeners]);
  return value;
}
