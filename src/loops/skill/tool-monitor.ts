import { join } from "node:path";
import { ALIAS_SUFFIX } from "../../agents/skill-signs.ts";
import type { AgentEvent } from "../../api.ts";
import { escapeRegExp } from "../../system/text.ts";
import type { Project } from "../../workspace/project.ts";
import { EVALS_FOLDER, type Skill } from "./source/skill.ts";
import { Store } from "./store/store.ts";

const MAX_ACTIONS = 30;

/** Where an agent could find the evals' answers, or a version of the skill that it was not given. */
export function hiddenPaths(skill: Skill, project: Project): string[] {
  const own = skill.isWorkflow ? answerPaths(skill) : [skill.folder];
  return [...own, new Store(skill).folder, join(project.home, ".pawl", "runs")];
}

export function answerPaths({ folder, main, learningFile }: Skill): string[] {
  return [main, learningFile, EVALS_FOLDER].map((name) => join(folder, name));
}

/** Follows a call's tools: whether they used the skill, and whether they went where they should not. */
export class ToolMonitor {
  readonly actions: string[] = [];
  sawUse = false;
  toolCalls = 0;
  failedCommands = 0;
  /** The first tool call that named a hidden path, or a copy of the skill that the person has installed. */
  peek: string | undefined;
  private readonly skillPath: RegExp;

  constructor(
    private readonly skillName: string,
    private readonly hidden: readonly string[],
    private readonly ownFolder: string,
  ) {
    this.skillPath = new RegExp(
      `[^\\s"'\`=(]{0,300}skills/${escapeRegExp(skillName)}(?:${ALIAS_SUFFIX})?(?![\\w-])[^\\s"'\`)]*`,
      "g",
    );
  }

  see(event: AgentEvent): void {
    if (event.type === "command-failed") this.failedCommands++;
    if (event.type === "skill-used") this.sawUse = true;
    if (event.type !== "tool-call") return;
    this.toolCalls++;
    const { tool, detail } = event;
    const paths = [...(detail.match(this.skillPath) ?? [])];
    const isForeign = (path: string): boolean => /^(\/|~|\$HOME)/.test(path) && !path.startsWith(this.ownFolder);
    const namesHidden = this.hidden.some((path) => new RegExp(`${escapeRegExp(path)}(?![\\w.-])`).test(detail));
    if (namesHidden || paths.some(isForeign)) this.peek ??= `${tool} ${detail}`;

    const names = [this.skillName, this.skillName + ALIAS_SUFFIX];
    const isUse = paths.length > 0 || (/skill/i.test(tool) && names.includes(`${detail.split(":").at(-1)}`));
    this.sawUse ||= isUse;
    if (!isUse && this.actions.length < MAX_ACTIONS) this.actions.push(this.blinded(`${tool} ${detail}`));
  }

  /** Without the paths that would tell a grader the arm. */
  blinded(text: string): string {
    const near = text.includes(`skills/${this.skillName}`) ? text.replace(this.skillPath, "…") : text;
    return near.replaceAll(`${this.ownFolder}/work/`, "");
  }
}
