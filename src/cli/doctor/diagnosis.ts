import { messageOf, PawlError } from "../../system/errors.ts";

export type Diagnosis = { subject: string; text: string } & (
  | { level: "ok"; fix?: undefined }
  | { level: "warning" | "problem"; fix: string }
);

/** The errors that would end a run already say what is wrong, and most say how to mend it. */
export function problemOf(subject: string, error: unknown, usualFix: string): Diagnosis & { fix: string } {
  const fix = (error instanceof PawlError ? error.hint : undefined) ?? usualFix;
  return { level: "problem", subject, text: messageOf(error), fix };
}
