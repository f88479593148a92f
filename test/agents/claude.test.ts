import { afterEach, expect, test, vi } from "vitest";
import { claude } from "../../src/agents/claude/index.ts";

afterEach(() => vi.unstubAllEnvs());

test.each([
  [{}, "haiku"],
  [{ ANTHROPIC_BASE_URL: "http://127.0.0.1:4000" }, "haiku"],
  [{ ANTHROPIC_BASE_URL: "http://localhost:4000", ANTHROPIC_MODEL: "qwen" }, undefined],
  [{ ANTHROPIC_BASE_URL: "https://models.example/anthropic" }, undefined],
  [{ ANTHROPIC_BASE_URL: "https://models.example", ANTHROPIC_DEFAULT_HAIKU_MODEL: "small" }, "haiku"],
])("the small model with %o is %s", (env, expected) => {
  for (const name of ["BASE_URL", "MODEL", "DEFAULT_HAIKU_MODEL"]) vi.stubEnv(`ANTHROPIC_${name}`, undefined);
  expect(claude.smallModel({ env })).toBe(expected);
});
