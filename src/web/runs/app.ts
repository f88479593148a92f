import { appFields, appSentence } from "../../app/summary.ts";
import type { AppView } from "../views.ts";
import { screenshotsOf } from "./attachments.ts";

/** What a loop's result says of the app, if it has one. */
export function appOf(fields: unknown): AppView | null {
  const app = appFields.safeParse(fields).data?.app;
  return app ? { ...app, sentence: appSentence(app), screenshots: screenshotsOf(app.screenshots) } : null;
}
