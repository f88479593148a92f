import { posix } from "node:path";
import type { History, TreeEntry } from "../../workspace/history.ts";
import { foldersAbove } from "../../workspace/paths.ts";
import { simpleCommands } from "./shell-words.ts";
import { isSource, withoutComments } from "./source-text.ts";
import { moduleNameOf } from "./test-support.ts";

const ENDINGS = ["", ".js", ".mjs", ".cjs", ".ts", ".mts", ".json", ".py", ".rb", "/index.js", "/index.ts"];
const PYTHON_PACKAGE = ["/__init__.py", "/__main__.py"];
const SHELL_SCRIPT = /(\.(sh|bash)|(^|\/)[^./]+)$/;
const QUOTED = /(["'`])([^"'`\n]{1,200})\1/g;
const PYTHON_IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+([\w., ]+)/gm;
/** Each costs a search of the whole commit. */
const MAX_SEARCHES = 60;

/** Which of a commit's files load which, as far as their text names them. */
export class LoadGraph {
  private readonly folders: Set<string>;

  private constructor(
    private readonly history: History,
    private readonly commit: string,
    private readonly files: Map<string, TreeEntry>,
  ) {
    this.folders = new Set([...files.keys()].flatMap(foldersAbove));
  }

  static async at(history: History, commit: string): Promise<LoadGraph> {
    return new LoadGraph(history, commit, await history.files(commit));
  }

  get paths(): string[] {
    return [...this.files.keys()];
  }

  /** The files that lines of shell name, where they run in one of `folders`. */
  namedBy(lines: readonly string[], folders: readonly string[]): string[] {
    const commands = lines.flatMap(simpleCommands);
    const entered = commands.flatMap(([program, to = ""]) => (program === "cd" ? to : []));
    const places = [...folders, ...folders.flatMap((folder) => entered.map((to) => posix.join(folder, to)))];
    const names = commands
      .filter(([program]) => program !== "cd")
      .flatMap((words) => words.map((word, index) => (words[index - 1] === "-m" ? modulePath(word) : word)));
    return names.flatMap((name) => this.resolve(name.replace(/^-*[\w-]+=/, ""), places));
  }

  /** These files and all that they load, through any number of those that `goesOn` holds for. */
  async loadedFrom(
    entries: readonly string[],
    folders: readonly string[],
    goesOn: (path: string) => boolean,
  ): Promise<string[]> {
    const seen = new Set(entries);
    for (let unread = [...seen]; unread.length > 0; ) {
      const loaded = [...(await this.loadsOf(unread.filter(goesOn), folders)).values()].flat();
      unread = [...new Set(loaded)].filter((path) => !seen.has(path));
      for (const path of unread) seen.add(path);
    }
    return [...seen];
  }

  /** Those of `paths` that some file outside `group` loads, be it through others of them. */
  async usedOutside(paths: readonly string[], group: readonly string[]): Promise<Set<string>> {
    const words = new Set(paths.map((path) => (isSource(path) ? moduleNameOf(path) : posix.basename(path))));
    const users = new Set<string>();
    for (const word of [...words].slice(0, MAX_SEARCHES)) {
      for (const user of await this.history.filesWith(this.commit, word)) users.add(user);
    }
    const [inside, asked] = [new Set(group), new Set(paths)];
    const outside = new Set([...users].filter((user) => !inside.has(user) && isSource(user)));
    const loaded = await this.loadedFrom([...outside], [""], (path) => outside.has(path) || asked.has(path));
    return new Set(loaded.filter((path) => asked.has(path)));
  }

  private async loadsOf(paths: readonly string[], folders: readonly string[]): Promise<Map<string, string[]>> {
    const programs = paths.filter((path) => isSource(path) || SHELL_SCRIPT.test(path));
    const texts = await this.history.texts(programs.map((path) => this.files.get(path)));
    return new Map(
      programs.map((path) => {
        const text = texts.get(this.files.get(path)?.id ?? "") ?? "";
        const places = [posix.dirname(path), ...folders];
        const loaded = isSource(path)
          ? namesIn(path, text).flatMap((name) => this.resolve(name, places))
          : this.namedBy(text.split("\n"), places);
        return [path, loaded];
      }),
    );
  }

  /** A folder, or a pattern in one, stands for all of its files. */
  private resolve(name: string, places: readonly string[]): string[] {
    const bare = name.replace(/^\$\{[^}]*\}/, "").replace(/\/?[^/]*[*${].*/, "");
    if (!/\w/.test(bare)) return [];
    for (const path of places.map((place) => posix.join(place || ".", bare).replace(/\/$/, ""))) {
      const forms = [...[...ENDINGS, ...PYTHON_PACKAGE].map((end) => path + end), path.replace(/js$/, "ts")];
      const file = forms.find((form) => this.files.has(form));
      if (file) return [file];
      if (this.folders.has(path)) return [...this.files.keys()].filter((one) => one.startsWith(`${path}/`));
    }
    return [];
  }
}

/** Its strings, the words of those that are commands, and the modules that Python imports. */
function namesIn(path: string, text: string): string[] {
  const code = withoutComments(path, text);
  const quoted = [...code.matchAll(QUOTED)].flatMap(([, , content = ""]) => [
    content,
    ...content.split(" ").filter((word) => /[./]\w/.test(word)),
  ]);
  const imported = [...(path.endsWith(".py") ? code.matchAll(PYTHON_IMPORT) : [])].flatMap(([, from, names = ""]) => [
    from ?? "",
    ...names.split(",").map((name) => `${from ?? ""}.${name.trim().split(" ")[0]}`),
  ]);
  return [...new Set([...quoted, ...imported.map(modulePath)])];
}

function modulePath(module: string): string {
  return module.replace(/^\.+/, "").replaceAll(".", "/");
}
