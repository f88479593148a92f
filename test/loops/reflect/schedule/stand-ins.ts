import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inProcess } from "../../../support/in-process.ts";
import { createSandbox } from "../../../support/sandbox.ts";

/** Shell bodies of the scratch schedulers. Each keeps what it knows in the folder `$s`. */
const STAND_INS = {
  crontab: `case $1 in
  -l) [ -f "$s/denied" ] && { echo "crontab: Permission denied" >&2; exit 1; }
      [ -f "$s/crontab" ] || { echo "no crontab for someone" >&2; exit 1; }
      cat "$s/crontab" ;;
  -) cat > "$s/crontab" ;;
  *) exit 64 ;;
esac`,
  systemctl: `[ -f "$s/no-manager" ] && { echo "Failed to connect to bus" >&2; exit 1; }
case "$1 $2" in
  "--user is-active") [ "$4" = timers.target ] || [ -f "$s/$4" ] ;;
  "--user enable") touch "$s/$4" ;;
  "--user stop") rm "$s/$3" ;;
  "--user daemon-reload") ;;
  *) exit 64 ;;
esac`,
  loginctl: `echo Linger=yes`,
  launchctl: `case $1 in
  print) [ -f "$s/\${2##*/}" ] ;;
  bootstrap) job="$s/$(basename "$3" .plist)"; [ ! -f "$job" ] && cp "$3" "$job" ;;
  bootout) rm "$s/\${2##*/}" ;;
  enable) ;;
  *) exit 64 ;;
esac`,
  schtasks: `case $1 in
  /Create) [ "$6" = /F ] && sed 's/\\x00//g' "$5" > "$s/$3.task" ;;
  /Query) cat "$s/$3.task" ;;
  /Delete) rm "$s/$3.task" ;;
  *) exit 64 ;;
esac`,
};

/** A sandbox with these scratch schedulers on its PATH, and a `claude` that is found but never run. */
export function createMachine(schedulers, options = {}) {
  const sandbox = inProcess(createSandbox(options));
  const state = join(sandbox.root, "schedulers");
  mkdirSync(state);
  const add = (name) => sandbox.write({ [name]: `#!/bin/sh\ns='${state}'\n${STAND_INS[name]}\n` }, sandbox.bin);
  schedulers.forEach(add);
  sandbox.write({ claude: "#!/bin/sh\nexit 1\n" }, sandbox.bin);

  return {
    ...sandbox,
    add,
    has: (name) => existsSync(join(state, name)),
    set: (name, bytes = "") => writeFileSync(join(state, name), bytes, "latin1"),
    crontab: (encoding = "utf8") => readFileSync(join(state, "crontab"), encoding),
    schedule: (args = [], options = {}) => sandbox.pawlJson(["schedule", ...args], options),
  };
}

/** What Debian's cron hands to the shell: up to the first bare `%`, less the backslash before a `%` or a backslash. */
export function cronCommand(line) {
  const command = line.trimEnd().replace(/^(\S+ ){5}/, "");
  return /^(\\.|[^%])*/.exec(command)[0].replace(/\\([%\\])/g, "$1");
}
