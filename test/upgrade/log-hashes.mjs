// Loaded into the pawl that record.mjs runs. A journal keeps only the hash of each step's input, and some inputs hold
// absolute paths, so a run can be moved to another folder only by one who knows what was hashed.
import crypto from "node:crypto";
import { appendFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const { HASH_LOG } = process.env;
const { hash } = crypto;

if (HASH_LOG) {
  crypto.hash = (algorithm, content, ...rest) => {
    if (typeof content === "string") appendFileSync(HASH_LOG, `${JSON.stringify(content)}\n`);
    return hash(algorithm, content, ...rest);
  };
  syncBuiltinESMExports();
}
