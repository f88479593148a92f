export interface Quantity {
  value: number;
  /** Empty, unless it is one of time, of size, or `%`. */
  unit: string;
}

/** Tools change these as a value grows or shrinks, so that 1.2 s becomes 900 ms. */
const SCALES: Record<string, number>[] = [
  { ns: 1e-9, us: 1e-6, µs: 1e-6, μs: 1e-6, ms: 1e-3, s: 1, sec: 1, secs: 1, second: 1, seconds: 1, min: 60 },
  {
    ...{ B: 1, byte: 1, bytes: 1, kB: 1e3, KB: 1e3, kb: 1e3, MB: 1e6, mb: 1e6, GB: 1e9, gb: 1e9 },
    ...{ K: 2 ** 10, KiB: 2 ** 10, M: 2 ** 20, MiB: 2 ** 20, G: 2 ** 30, GiB: 2 ** 30 },
  },
];

const UNIT = String.raw`(?:%|(?:${SCALES.flatMap(Object.keys).join("|")})(?![\p{L}\d]))`;
/** `12,5` is two numbers of a list, unless a unit follows. */
const DECIMAL_COMMA = String.raw`(?<!\d,)\d+,(?:\d{1,2}|\d{4,})(?= ?${UNIT})|0,\d{3}(?= ?${UNIT})`;
const DIGITS = String.raw`(?:\d{1,3}(?:[,_]\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+`;
/** It is no part of a name or of a version, such as `p95`, `utf-8` and `1.2.3`, nor the spread after a `±`. */
const QUANTITY = new RegExp(
  String.raw`(?<![\p{L}\d_]|[\p{L}\d]\.|\p{L}-|(?:±|\+/-) {0,4})(?:(?<minus>[-−])[$€£]?)?(?:` +
    String.raw`(?<none>NaN|nan|Infinity|[iI]nf)(?![\p{L}\d_])|` +
    String.raw`(?:(?<minutes>\d+)m(?=[\d.]+s))?(?:(?<comma>${DECIMAL_COMMA})|(?<digits>${DIGITS}))` +
    String.raw`(?<exponent>[eE][-+]?\d+)?(?!\.?\d)(?: ?(?<unit>${UNIT}))?)`,
  "gu",
);

/** The numbers in a line, in order. A `NaN` or an infinity that was printed is one too. */
export function quantitiesIn(line: string): (Quantity & { text: string })[] {
  return [...line.matchAll(QUANTITY)].map(({ 0: text, groups = {} }) => {
    const { minus, none, minutes = 0, comma, digits = "", exponent = "", unit = "" } = groups;
    const size = Number((comma?.replace(",", ".") ?? digits.replace(/[,_]/g, "")) + exponent) + 60 * Number(minutes);
    return { value: none ? Number.NaN : minus ? 0 - size : size, unit, text };
  });
}

/** Nothing, unless the text is one number and no more. */
export function parseQuantity(text: string): Quantity | undefined {
  const [found] = quantitiesIn(text);
  if (found?.text !== text.trim().replace(/^\+/, "") || !Number.isFinite(found.value)) return undefined;
  return { value: found.value, unit: found.unit };
}

/** A number with no unit is taken to have this one. Nothing, where the two measure different things. */
export function inUnit({ value, unit }: Quantity, wanted: string): number | undefined {
  if (unit === wanted || unit === "" || wanted === "") return value;
  const { [unit]: from, [wanted]: to } = SCALES.find((scale) => unit in scale) ?? {};
  return from && to ? Number(((value * from) / to).toPrecision(14)) : undefined;
}

export function isTime(quantity: Quantity | null): boolean {
  return quantity !== null && quantity.unit !== "" && inUnit(quantity, "s") !== undefined;
}

/** Whole digits are never rounded away. */
export function formatQuantity({ value, unit }: Quantity, digits: number): string {
  const size = Math.abs(value);
  if (unit === "s" && size > 0 && size < 1) return formatQuantity({ value: value * 1000, unit: "ms" }, digits);
  const options = size < 10 ** digits ? { maximumSignificantDigits: digits } : { maximumFractionDigits: 0 };
  const number =
    size > 0 && size < 1e-6 ? `${Number(value.toPrecision(digits))}` : value.toLocaleString("en-US", options);
  return unit === "" || unit === "%" ? number + unit : `${number} ${unit}`;
}
