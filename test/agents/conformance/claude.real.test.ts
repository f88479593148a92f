import { conformsInCalls } from "./calls.ts";
import { conformsInRuns } from "./runs.ts";
import { conformsInSandbox } from "./sandbox.ts";

conformsInRuns("claude");
conformsInCalls("claude");
conformsInSandbox("claude");
