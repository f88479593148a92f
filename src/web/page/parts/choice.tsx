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

/** One of the words that occur in `options`, or `all` of them. */
export function Select(props: Omit<Props, "options"> & { options: string[]; all: string }): VNode {
  const { label, options, all, chosen, onChoose } = props;
  return (
    <select
      aria-label={label}
      value={options.includes(chosen) ? chosen : ""}
      onChange={(event) => onChoose(event.currentTarget.value)}
    >
      <option value="">{all}</option>
      {[...new Set(options.filter(Boolean))].sort().map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}
