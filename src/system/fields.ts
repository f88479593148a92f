/**
 * Total accessors for records of any shape: what is not as expected reads as empty. A schema would refuse a whole
 * record for one changed field, and would copy every record of a large log.
 */
export type Fields = Readonly<Record<string, unknown>>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function asFields(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function asList(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isFields) : [];
}

export function asText(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function asTexts(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === "number" ? value : undefined;
}

/** The value under a key such as `tool.pytest`. */
export function valueAt(document: unknown, dottedKey: string): unknown {
  return dottedKey.split(".").reduce((parent, key) => asFields(parent)[key], document);
}

/** From an ISO time or epoch milliseconds; `NaN` from anything else. */
export function asTime(value: unknown): number {
  return typeof value === "number" ? new Date(value).getTime() : Date.parse(asText(value));
}

/** The text of a message's content, which is a string or a list of blocks. */
export function contentText(content: unknown): string {
  if (typeof content === "string") return content;
  return asList(content)
    .map((block) => asText(block.text))
    .filter(Boolean)
    .join("\n");
}
