import { oneLine } from "../../system/text.ts";
import type { RunManifest } from "../events.ts";

/** What a run is about, in one line. */
export function headlineOf({ objective, issue }: Pick<RunManifest, "objective" | "issue">, maxLength?: number): string {
  return oneLine(issue ? `${issue.reference} ${issue.title}` : objective, maxLength);
}
