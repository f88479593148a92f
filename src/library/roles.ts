/** The built-in loops, with the names that `roles:` in pawl.yaml may cast. Here they are known without loading any. */
export const ROLES_BY_LOOP = {
  goal: ["builder", "judge", "test-writer"],
  review: ["critic", "critic:facts", "critic:domain", "critic:safety", "critic:style", "orchestrator", "chair"],
  verify: ["scorer", "audit-planner"],
  skill: ["trial", "grader", "improver", "eval-writer"],
  iterate: ["optimizer", "planner"],
  reflect: ["reflector"],
};

export const ROLE_NAMES: string[] = Object.values(ROLES_BY_LOOP).flat();
