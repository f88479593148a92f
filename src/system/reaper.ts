// A program of its own, which the watchdog runs once pawl has died without cleaning up.
import { removeScratchFolders } from "./files.ts";
import { endOrphans } from "./process-tree.ts";

const ownerMark = process.argv[2] ?? "";
await endOrphans(ownerMark);
removeScratchFolders(ownerMark);
