import { conformsInCalls } from "./calls.ts";
import { conformsInRuns } from "./runs.ts";
import { conformsInSandbox } from "./sandbox.ts";

conformsInRuns("acp");
conformsInCalls("acp");
conformsInSandbox("acp");
