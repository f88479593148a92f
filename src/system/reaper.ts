// A program of its own, which the watchdog runs once pawl has died without cleaning up.
import { endOrphans } from "./process-tree.ts";

await endOrphans(process.argv[2] ?? "");
