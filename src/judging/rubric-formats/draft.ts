/** A criterion as the person typed it, before the rubric is checked as a whole. */
export interface Draft {
  line: number;
  text: string;
  id?: string;
  weight?: number;
  required?: boolean;
}

export type Refuse = (line: number, problem: string) => never;

/** `3`, `2.5`, `2,5` or `30%`; `NaN` for anything else. */
export function weightOf(text: string): number {
  return Number(/^(-?\d+(?:\.\d+|,\d\d?)?)\s*(?:%|p(?:oin)?ts?)?$/i.exec(text.trim())?.[1]?.replace(",", "."));
}

/** The ways to type true and false. */
export function truthOf(text: string): boolean | undefined {
  if (/^(true|yes|y|on)$/i.test(text)) return true;
  return /^(false|no|n|off)$/i.test(text) ? false : undefined;
}
