// Runs inside OpenCode, which puts one call's folders in its system prompt and tools, where they keep a provider from
// caching either. This says them after the prompt instead. `server` is for version 1, and `setup` for version 2.
import { tmpdir } from "node:os";
import { join, relative } from "node:path";

/** The agent of the roles that judge. */
const READER = "pawl-reader";

function foldersOf(directory, root) {
  const temporary = join(tmpdir(), "opencode");
  const moved = new Set();
  // Outside a repository the root is `/`.
  const folders = [directory, root].filter((folder) => folder.length > 1);
  const pattern = new RegExp(`(${folders.map((folder) => folder.replace(/\W/g, "\\$&")).join("|")})(?![\\w.-])`, "g");
  return {
    /** A relative path means the same to every tool. */
    without(text) {
      const lines = text.split("\n");
      for (const line of lines) if (line.includes(temporary)) moved.add(line.trim());
      const kept = lines.filter((line) => !line.includes(temporary)).join("\n");
      return kept.replace(pattern, (folder) => relative(directory, folder) || ".");
    },
    note(agent) {
      const lines = [`The working directory, \`.\`, is ${directory}`, ...(agent === READER ? [] : moved)];
      return `<env>\n${lines.join("\n")}\n</env>`;
    },
  };
}

async function server({ directory, worktree }) {
  const folders = foldersOf(directory, worktree);
  return {
    async "tool.definition"(_, tool) {
      tool.description = folders.without(tool.description);
    },
    async "experimental.chat.system.transform"(_, { system }) {
      system.splice(0, system.length, ...system.map(folders.without));
    },
    async "experimental.chat.messages.transform"(_, { messages }) {
      const first = messages.find(({ info }) => info.role === "user");
      if (first)
        first.parts = [...first.parts, { type: "text", text: folders.note(first.info.agent), synthetic: true }];
    },
  };
}

async function setup({ location, session }) {
  const folders = foldersOf(location.directory, location.project.directory);
  await session.hook("context", ({ agent, system, messages, tools }) => {
    const first = messages.findIndex(({ role }) => role === "user");
    if (first < 0) return;
    let parts = system.map((part) => ({ ...part, text: folders.without(part.text) }));
    if (agent === READER) {
      // Both stay whatever the agent is denied.
      delete tools.skill;
      parts = parts.filter(({ text }) => !text.includes("tools.opencode.session_move"));
    }
    system.splice(0, system.length, ...parts);
    const content = [...messages[first].content, { type: "text", text: folders.note(agent) }];
    messages[first] = { ...messages[first], content };
  });
}

export default { id: "pawl", server, setup };
