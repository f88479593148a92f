import { Liquid, type Template } from "liquidjs";
import { fenced } from "./text.ts";

// Without a locale, Liquid asks the system for one, which takes 20 ms.
const liquid = new Liquid({ strictVariables: true, strictFilters: true, jsTruthy: true, locale: "en-US" });
liquid.registerFilter("fenced", fenced);

const parsed = new Map<string, Template[]>();

/** Fills in a Liquid template. A fact that is missing is an error. */
export function fillTemplate(text: string, facts: object): string {
  // A tag on a line of its own leaves no blank line.
  const template = parsed.get(text) ?? liquid.parse(text.replace(/%\}\r?\n/g, "%}"));
  parsed.set(text, template);
  return String(liquid.renderSync(template, facts)).trim();
}
