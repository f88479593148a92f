import { onTestFinished, vi } from "vitest";

/** Gives the test's own process this environment and no other, so that pawl's code finds nothing of the machine's. */
export function useEnvironment(env) {
  for (const name of new Set([...Object.keys(process.env), ...Object.keys(env)])) vi.stubEnv(name, env[name]);
  onTestFinished(() => void vi.unstubAllEnvs());
}
