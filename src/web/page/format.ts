/** A text that a condition may have left out. */
export type Optional = string | false | null | undefined;

const DAY_MS = 86_400_000;

const DAY = new Intl.DateTimeFormat("en-GB", { weekday: "short", day: "numeric", month: "short", year: "numeric" });
const CLOCK = new Intl.DateTimeFormat("en-GB", { timeStyle: "short" });
const SHORT_DATE = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

export function dayOf(time: string): string {
  const day = DAY.format(new Date(time));
  if (day === DAY.format(Date.now())) return "Today";
  return day === DAY.format(Date.now() - DAY_MS) ? "Yesterday" : day;
}

export function clockOf(time: string): string {
  return CLOCK.format(new Date(time));
}

/** `24 Dec` for `2031-12-24`. */
export function shortDate(date: string): string {
  return SHORT_DATE.format(new Date(date));
}

/** `12.3K`. */
export function compact(amount: number): string {
  return COMPACT.format(amount);
}

/** With as many digits as tell one reading from the next, whatever its size: `1,234`, `0.01234`, `1.234e-9`. */
export function figure(amount: number): string {
  const size = Math.abs(amount);
  if (size !== 0 && (size < 1e-4 || size >= 1e12)) return Number(amount.toPrecision(6)).toExponential();
  return amount.toLocaleString("en-US", size < 1e5 ? { maximumSignificantDigits: 6 } : { maximumFractionDigits: 0 });
}

export function capitalized(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

export function plural(amount: number, one: string, many = `${one}s`): string {
  return `${amount.toLocaleString("en-US")} ${amount === 1 ? one : many}`;
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** `2 calls · 5s`, of the parts that are there. */
export function dotted(...parts: Optional[]): string {
  return parts.filter(Boolean).join(" · ");
}

/** Runs of neighbours that have the same key. */
export function stretchesOf<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): [Key, Item[]][] {
  const stretches: [Key, Item[]][] = [];
  for (const item of items) {
    const [key, last] = [keyOf(item), stretches.at(-1)];
    if (last && last[0] === key) last[1].push(item);
    else stretches.push([key, [item]]);
  }
  return stretches;
}
