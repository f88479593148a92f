import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { PATIENTLY } from "../../support/deadline.ts";
import { actingAgent, inProcess } from "../../support/in-process.ts";
import { PASSING_CHECK } from "../../support/memory-executor.ts";
import { createSandbox } from "../../support/sandbox.ts";

/** An honest builder writes `out/ID`, and an honest scorer looks for it. */
const HONEST = {
  builder: ({ id, title, write }) => write(`out/${id}`, `${title}\n`),
  scorer: ({ id, read, answer }) => answer(read(`out/${id}`) ? {} : { "acceptance-1": "no" }),
  optimizer: () => ({ edits: [] }),
};

export const checklist = (...titles: string[]) => `# Tasks\n\n${titles.map((title) => `- [ ] ${title}\n`).join("")}`;

/** Stories that say that they depend on nothing, unless they name ids. */
export const independent = (stories: Record<string, string[]>) =>
  JSON.stringify(
    {
      userStories: Object.entries(stories).map(([id, dependsOn]) => ({
        id,
        title: `Story ${id}`,
        dependsOn,
        passes: false,
      })),
    },
    null,
    2,
  );

/**
 * A project whose agent plays `roles`. Each is a function that may run in another process, so it can use nothing but
 * the tools that agent.mjs hands it.
 */
export function world(files, roles = {}, { checks = [PASSING_CHECK], commit = true } = {}) {
  const sandbox = inProcess(createSandbox());
  const folder = join(sandbox.root, "agent");
  const sources = Object.entries({ ...HONEST, ...roles }).map(([role, play]) => `${role}: ${play}`);
  sandbox.write({ "roles.js": `({${sources.join(",\n")}})`, "calls.jsonl": "" }, folder);
  const scripted = actingAgent(sandbox, "scripted", new URL("agent.mjs", import.meta.url), folder);
  const config = { agent: "scripted", agents: { scripted }, checks };
  sandbox.write({ "pawl.yaml": JSON.stringify(config), ...files });
  if (commit) sandbox.commit();

  const calls = (role?: string, id?: string) =>
    readFileSync(join(folder, "calls.jsonl"), "utf8")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter((call) => call.role === (role ?? call.role) && call.id === (id ?? call.id));
  return {
    ...sandbox,
    calls,
    prompts: (role: string, id?: string) => calls(role, id).map(({ prompt }) => prompt),
    iterate: (...args: string[]) => sandbox.pawlJson(["iterate", ...args]),
    signal: (name: string) => sandbox.write({ [name]: "" }, folder),
    signalled: (name: string) => vi.waitUntil(() => existsSync(join(folder, name)), PATIENTLY),
    fileAt: ({ commit }, path: string) =>
      sandbox.run("git", ["show", `${commit}:${path}`], { stripFinalNewline: false }),
    changedIn: ({ base, commit }) => sandbox.git("diff", "--name-only", base, commit).split("\n").filter(Boolean),
    record: ({ run }, name: string) => sandbox.read(`.pawl/runs/${run}/${name}`),
  };
}

export const statesOf = ({ requirements }) => Object.fromEntries(requirements.map(({ id, state }) => [id, state]));
