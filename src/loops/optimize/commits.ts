import type { Snapshot, Task } from "../../api.ts";
import { isAmong } from "../../checks/guard/benchmark-files.ts";

/** The same files under another message. */
export const rewordTask: Task<{ tree: string; parent: string; message: string }, Snapshot> = {
  name: "reword",
  run: ({ tree, parent, message }, { workspace }) => workspace.history.commit(tree, parent, message),
};

interface Graft {
  old: Snapshot;
  from: string;
  paths: string[];
  except: string[];
}

/** The old commit with these paths as another has them. */
export const graftTask: Task<Graft, Snapshot> = {
  name: "graft",
  async run({ old, from, paths, except }, { workspace: { history } }) {
    const edits = (await history.changes(old.commit, from))
      .filter(({ path }) => isAmong(paths, path) && !except.includes(path))
      .map(({ path, after }) => ({ path, entry: after }));
    return edits.length > 0 ? history.amend(old, old, edits) : old;
  },
};
