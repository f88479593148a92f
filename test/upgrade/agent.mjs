// The agent of the stored runs, both when they are recorded and when they are resumed: one shell script.
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Shell that prints a JSON reply. */
export const reply = (value) => `echo '${JSON.stringify(value)}'`;

export const SKILL_RULE = "Lead with what changed.";
export const DATABASE_RULE = "Run `npm run db:start` before `npm run migrate`.";
export const PYTHON_RULE = "Call `python3`, since there is no `python`.";

/** Shell for the file that a requirement or a chore, "Write one.txt", asks for. */
export const ASKED_FILE = String.raw`$(sed -n 's/^\([^ ]*: \)*Write \([a-z]*\.txt\)$/\2/p' "$prompt" | head -n 1)`;

/**
 * Shell by role. Each goes by the files and by `$prompt`, the path of its prompt, so that it can be asked any number of
 * times. A role that is not here fails unless it is scripted.
 */
export const USUAL_ROLES = {
  judge: reply({ done: true, missing: [] }),
  orchestrator: reply({ rulings: [] }),
  optimizer: reply({ edits: [] }),
  improver: "echo 'No more ideas.'",

  critic: `
    for quote in 'boils at 50' 'for an hour' 'Drink it'; do
      grep -q "$quote" post.md && add '{"title":"Wrong: '"$quote"'","severity":"major","file":"post.md","quote":"'"$quote"'"}'
    done
    echo '{"findings":['"$list"']}'`,

  // In verify each criterion is named after the file that it wants. In iterate all want the requirement's.
  scorer: `
    asked=${ASKED_FILE}
    for id in acceptance-1 one two three; do
      grep -q '"'$id'"' "$PAWL_SCHEMA" || continue
      if [ -f "\${asked:-$id.txt}" ]; then met=yes; else met=no; fi
      add '{"id":"'$id'","met":"'$met'","evidence":"Seen."}'
    done
    echo '{"criteria":['"$list"'],"findings":[]}'`,

  // The skill's rule passes every eval. Its pep talk passes the learning evals, and spoils the held-out ones.
  trial: `
    says() { grep -qs "$1" "$PAWL_SKILL/SKILL.md"; }
    if says '${SKILL_RULE}'; then echo good
    elif grep -q 'major release' "$prompt"; then says 'Try hard' && echo good
    else says 'Keep it short' && ! says 'Try hard' && echo good
    fi > out.txt
    echo 'I wrote the notes.'`,

  reflector: String.raw`
    rule() {
      id=$(grep "^{\"id\".*$1" "$prompt" | sed 's/^{"id":"\([^"]*\)".*/\1/' | head -n 1)
      if [ -n "$id" ]; then add '{"pattern":"'$id'","rule":"'"$2"'"}'; fi
    }
    rule ECONNREFUSED '${DATABASE_RULE}'
    rule 'command not found' '${PYTHON_RULE}'
    echo '{"corrections":['"$list"']}'`,
};

/** The programs that a stored run needs on its PATH, by name. The agent logs its calls in `folder`. */
export function programsFor(roles, folder) {
  const cases = Object.entries({ ...USUAL_ROLES, ...roles }).map(
    ([role, shell]) => `${role} | ${role}:*) ${shell}\n;;`,
  );
  return {
    "fixture-agent": `#!/bin/sh
prompt='${folder}'/$$.md
cat > "$prompt"
echo "$PAWL_ROLE $$" >> '${folder}/calls'
list=
add() { list="\${list:+$list,}$1"; }
case $PAWL_ROLE in
${cases.join("\n")}
*) echo "No $PAWL_ROLE is scripted." >&2; exit 1;;
esac
`,
    // Of the test commands that iterate can detect, only `make test` starts no runtime. This spares installing it.
    make: "#!/bin/sh\nexec sh check.sh\n",
  };
}

/** The calls that the agent has logged in `folder`, oldest first. */
export function callsIn(folder) {
  const lines = readFileSync(join(folder, "calls"), "utf8").split("\n").slice(0, -1);
  return lines.map((line) => {
    const [role, pid] = line.split(" ");
    return { role, prompt: readFileSync(join(folder, `${pid}.md`), "utf8") };
  });
}
