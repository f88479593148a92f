import type { Environment } from "../../system/process.ts";

/** Another vendor's endpoint has no such model, unless the alias is mapped. One on this machine counts as a proxy. */
export function knowsHaiku(env: Environment): boolean {
  if (env.ANTHROPIC_DEFAULT_HAIKU_MODEL || !env.ANTHROPIC_BASE_URL) return true;
  return (
    !isForeignModel(env) &&
    /\/\/(api\.anthropic\.com|localhost|127\.0\.0\.1|\[::1\])([:/]|$)/.test(env.ANTHROPIC_BASE_URL)
  );
}

export function isForeignModel(env: Environment, model: string | undefined = env.ANTHROPIC_MODEL): boolean {
  return Boolean(env.ANTHROPIC_BASE_URL && model && !/claude|fable|opus|sonnet|haiku/.test(model));
}
