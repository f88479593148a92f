import { calculatorIn } from "./calculator.ts";
import { inProcess } from "./in-process.ts";
import { createSandbox } from "./sandbox.ts";

/** Runs the tests in `test/*.sh` and prints TAP, in one process. The calculator's functions are shell arithmetic too. */
export const CHECK = "sh run-tests.sh";

const RUNNER = `while read -r _ _ name rest; do body=\${rest#*=> }; eval "$name=\\\${body%;}"; done < src/calc.js
count=0 status=0
equal() {
  count=$((count + 1)) actual=$(($2))
  if [ "$actual" = "$3" ]; then echo "ok $count - $1"; return; fi
  printf 'not ok %s - %s\\n  ---\\n  error: %s !== %s\\n  ...\\n' $count "$1" $actual "$3"
  status=1
}
echo "TAP version 13"
for file in test/*.sh; do . "./$file"; done
echo "1..$count"
exit $status
`;

export const SHELL_TESTS = `a=2 b=3; equal adds "$add" 5\na=5 b=3; equal subtracts "$subtract" 2\n`;
export const SHELL_FILES = { "run-tests.sh": RUNNER, "test/calc.sh": SHELL_TESTS };

/**
 * The calculator for tests of policy, where pawl runs in this process, the agent plays in memory wherever its script
 * needs no process, and the check is a shell script. Where the call itself is the subject, turn `inMemory` off.
 */
export function quickCalculator(script, { files = {}, folderName = "project", inMemory = true, ...options } = {}) {
  const sandbox = inProcess(createSandbox({ folderName }));
  const project = calculatorIn(sandbox, script, { check: CHECK, files: { ...SHELL_FILES, ...files }, ...options });
  if (inMemory) project.agent.playInMemory();
  return project;
}
