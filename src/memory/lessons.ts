import { guidanceOf, readRuleFiles, shareBudget } from "./guidance.ts";
import { globalPlace, isGlobal } from "./place.ts";

/** What the project and the user have learned, as text for a prompt; empty if nothing. */
export function readLessons(projectHome: string): string {
  const project = { home: projectHome };
  const [own, users] = [readRuleFiles(project), readRuleFiles(globalPlace())];
  const guidance = shareBudget(
    (room) => (isGlobal(project) ? [] : guidanceOf(own, project, room)),
    (room) => guidanceOf(users, globalPlace(), room),
  );
  return guidance.map(({ text, rule }) => (rule === undefined ? text : `- ${text}`)).join("\n");
}
