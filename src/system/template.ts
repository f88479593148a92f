import { Liquid, type Template } from "liquidjs";
import { fenced } from "./text.ts";

const liquid = new Liquid({ strictVariables: true, strictFilters: true, jsTruthy: true });
liquid.registerFilter("fenced", fenced);

const parsed = new Map<string, Template[]>();

/** Fills in a Liquid template. A fact that is missing is an error. */
export function fillTemplate(text: string, facts: object): string {
  // A tag on a line of its own leaves no blank line.
  const template = parsed.get(text) ?? liquid.parse(text.replace(/%\}\r?\n/g, "%}"));
  parsed.set(text, template);
  return String(liquid.renderSync(template, facts)).trim();
}
