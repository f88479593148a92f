#!/bin/bash
# scripts/wine.sh NODE_FOLDER GIT_FOLDER [SCENE]...
# Runs tour.mjs under Wine 10, in a prefix of its own. The folders hold Windows builds: node.exe and git.exe.
set -eu
prefix=$(mktemp -d)
clean=(env -i PATH="$PATH" LANG=C.UTF-8 HOME="$prefix" WINEPREFIX="$prefix" WINEDEBUG=-all
  WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe=' WINEPATH='C:\node;C:\git')
trap '"${clean[@]}" wineserver -k; rm -rf "$prefix"' EXIT

"${clean[@]}" wine winecfg -v win10 2>/dev/null
ln -s "$(realpath "$1")" "$prefix/drive_c/node"
ln -s "$(realpath "$2")" "$prefix/drive_c/git"
ln -s "$(realpath "$(dirname "$0")/..")" "$prefix/drive_c/pawl"

# Node under Wine cannot write to a Unix pipe.
touch "$prefix/log"
"${clean[@]}" wine node 'C:\pawl\scripts\tour.mjs' "${@:3}" </dev/null >>"$prefix/log" 2>&1 &
tail --pid=$! -n +1 -f "$prefix/log"
wait $!
