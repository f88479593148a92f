import type { Delivery } from "../engine/calls/calls.ts";
import type { Run } from "../engine/run.ts";
import type { Task } from "../engine/task.ts";
import type { Snapshot } from "../workspace/history.ts";

/** It has no parent, or its history would show them. */
const hideTask: Task<{ commit: string; paths: string[] }, Snapshot> = {
  name: "hide",
  async run({ commit, paths }, { workspace: { history } }) {
    const tree = await history.editedTree(
      commit,
      paths.map((path) => ({ path, entry: undefined })),
    );
    return history.commit(tree, undefined, "The project");
  },
};

const unhideTask: Task<{ work: Snapshot; parent: Snapshot; paths: string[] }, Snapshot> = {
  name: "unhide",
  async run({ work, parent, paths }, { workspace: { history } }) {
    return history.amend(work, parent, await history.editsRestoring(parent.commit, paths));
  },
};

/** Has `build` work on the files of `from` less `paths`, and gives its work back as if they had been there. */
export async function buildWithout(
  run: Run,
  key: string,
  { from, paths }: { from: Snapshot; paths: string[] },
  build: (at: Snapshot) => Promise<Delivery>,
): Promise<Delivery> {
  if (paths.length === 0) return build(from);
  const parent = { commit: from.commit, tree: from.tree };
  const delivery = await build(await run.step(`${key}/hide`, hideTask, { commit: from.commit, paths }));
  const { commit, tree } = delivery.work;
  const whole = await run.step(`${key}/unhide`, unhideTask, { work: { commit, tree }, parent, paths });
  return { ...delivery, work: { ...delivery.work, ...whole } };
}
