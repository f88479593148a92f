// A program of its own, which the watchdog runs once pawl has died without cleaning up.
import { endOrphans } from "./process-tree.ts";
import { removeScratchFolders } from "./scratch.ts";

const ownerMark = process.argv[2] ?? "";
await endOrphans(ownerMark);
removeScratchFolders(ownerMark);
