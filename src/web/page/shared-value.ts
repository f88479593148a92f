import { useLayoutEffect, useState } from "preact/hooks";

/** A value that any code may set, and that redraws the components which use it. */
export class SharedValue<Value> {
  readonly listeners = new Set<(value: Value) => void>();

  constructor(public value: Value) {}

  set(value: Value): void {
    this.value = value;
    for (const listener of this.listeners) listener(value);
  }
}

export function useShared<Value>({ value: initial, listeners }: SharedValue<Value>): Value {
  const [value, setValue] = useState(initial);
  useLayoutEffect(() => {
    listeners.add(setValue);
    return () => void listeners.delete(setValue);
  }, [listeners]);
  return value;
}
