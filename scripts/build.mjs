// Builds the parts of tsdown.config.ts that are named, or all of them.
// tsdown's own command warns on Node 20 about its next minor version, which package.json does not allow.
import { build } from "tsdown";

const parts = process.argv.slice(2);
await build({ filter: parts.length > 0 ? parts : undefined, logLevel: "warn" });
