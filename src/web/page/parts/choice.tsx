import type { VNode } from "preact";

interface Props {
  label: string;
  options: { value: string; name: string; count?: number }[];
  chosen: string;
  onChoose(value: string): void;
}

/** A row of buttons, of which one is pressed. */
export function Choice({ label, options, chosen, onChoose }: Props): VNode {
  return (
    <fieldset class="choice" aria-label={label}>
      {options.map(({ value, name, count }) => (
        <button key={value} type="button" aria-pressed={value === chosen} onClick={() => onChoose(value)}>
          {name} {count !== undefined && <small>{count}</small>}
        </button>
      ))}
    </fieldset>
  );
}
