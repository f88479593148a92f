// Runs before each file of the quick tests. They load pawl's source, and a module may note the home folder or a
// variable as it loads: it must find none of this machine's, nor a folder that it could write to.
import { devNull } from "node:os";

const KEPT = /^(PATH|TMPDIR|NODE_ENV|NO_COLOR|FORCE_(COLOR|TTY)|VITEST.*|PAWL_TEST_.*)$/;

for (const name of Object.keys(process.env)) if (!KEPT.test(name)) delete process.env[name];
process.env.HOME = devNull;
