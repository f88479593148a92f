// The only list of loops. Each line gives a loop's declaration, and the type of its result.
export { type GoalResult, goal } from "./goal/command.ts";
export { type IterateResult, iterate } from "./iterate/command.ts";
export { type OptimizeResult, optimize } from "./optimize/command.ts";
export { type ReflectResult, reflect } from "./reflect/command.ts";
export { type ReviewResult, review } from "./review/command.ts";
export { type SkillResult, skill } from "./skill/command.ts";
export { type VerifyResult, verify } from "./verify/command.ts";
