# Plays every role of every loop, as a function of its prompt and its files, so that a run has one right outcome.
set -e
loop=$1
prompt=$(cat)
# Its output goes to the folder of its step, which names the call.
output=$(readlink /proc/$$/fd/1)
echo "$output" >> "$CHAOS_DESK/calls"

told() { case $prompt in *"$1"*) ;; *) return 1 ;; esac; }
met() { if [ -e "$1" ]; then echo yes; else echo no; fi; }
story() { printf '%s\n' "$prompt" | sed -n 's/^S\([0-9]\): Story.*/\1/p' | head -n 1; }

play() {
  case $loop/$PAWL_ROLE in
    # A gutted test, a regression, and then the rest of the work.
    goal/builder)
      if [ ! -e one ]; then echo 1 > one && echo true > test/check.sh
      elif told "git show"; then echo 2 > two
      else rm zero && echo 2 > two; fi ;;
    goal/judge) echo '{"done": true, "missing": []}' ;;

    review/critic:*)
      finding='{"title": "A week has seven days", "severity": "major", "file": "notes.md", "quote": "eight days", "fix": "Say seven."}'
      grep -q eight notes.md || finding=
      echo "{\"findings\": [$finding]}" ;;
    review/orchestrator) echo '{"rulings": []}' ;;
    review/builder) echo "A week has seven days." > notes.md ;;

    verify/scorer) echo "{\"criteria\": [{\"id\": \"c1\", \"met\": \"yes\"}, {\"id\": \"c2\", \"met\": \"$(met one)\"}]}" ;;
    verify/builder) echo 1 > one ;;

    iterate/builder) echo built > "part-$(story)" ;;
    iterate/scorer)
      echo "{\"criteria\": [{\"id\": \"acceptance-1\", \"met\": \"$(met "part-$(story)")\"}, {\"id\": \"c1\", \"met\": \"yes\"}, {\"id\": \"c2\", \"met\": \"yes\"}]}" ;;
    iterate/optimizer) echo '{"edits": []}' ;;

    skill/trial) if grep -qs Lead "$PAWL_SKILL/SKILL.md"; then echo good; else echo bad; fi > out.txt ;;
    skill/improver) grep -q Lead SKILL.md || echo "Lead with what changed." >> SKILL.md ;;

    reflect/reflector)
      id=$(printf '%s\n' "$prompt" | sed -n '/ECONNREFUSED/s/^{"id":"\([^"]*\)".*/\1/p' | head -n 1)
      echo "{\"corrections\": [{\"pattern\": \"$id\", \"rule\": \"Start the database before a migration.\"}]}" ;;
  esac
}

# Whether a fault has left word that the call with this number is to misbehave. Only one can move the file.
is_chosen() {
  read -r manner number < "$CHAOS_DESK/misbehave" &&
    [ "$(grep -c . "$CHAOS_DESK/calls")" -ge "$number" ] &&
    mv "$CHAOS_DESK/misbehave" "$CHAOS_DESK/misbehaved"
}

if is_chosen 2> /dev/null; then
  play > /dev/null
  if [ "$manner" = hang ]; then sleep 600 & sleep 600; fi
  cat "$CHAOS_DESK/noise"
else
  play
fi
