import { conformsInCalls } from "./calls.ts";
import { conformsInRuns } from "./runs.ts";

conformsInRuns("codex");
conformsInCalls("codex");
