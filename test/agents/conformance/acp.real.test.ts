import { conformsInCalls } from "./calls.ts";
import { conformsInRuns } from "./runs.ts";

conformsInRuns("acp");
conformsInCalls("acp");
