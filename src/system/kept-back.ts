import { AsyncLocalStorage } from "node:async_hooks";

const keptBack = new AsyncLocalStorage<readonly string[]>();

/** No agent, check or hook below `work` gets pawl's own values of these variables, with or without a sandbox. */
export function keepingBack<Result>(names: readonly string[], work: () => Promise<Result>): Promise<Result> {
  return keptBack.run(names, work);
}

/** Another value, such as one that the config gives to an agent, stays. */
export function withoutKeptBack(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const names = keptBack.getStore() ?? [];
  return Object.fromEntries(
    Object.entries(env).filter(([name, value]) => !(names.includes(name) && value === process.env[name])),
  );
}
