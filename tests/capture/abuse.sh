#!/usr/bin/env bash
# Forks beside a thread in the loader, then kills Truelap at random moments and checks the capture's old runs.
# It uses the test double, so run it after `./dev test`.
#
#   tests/capture/abuse.sh [FORKS [KILLS [SEED]]]    10000, 100 and 1 by default
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=${TRUELAP_BUILD:-$root/build}
forks=${1:-10000} kills=${2:-100} RANDOM=${3:-1}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export TMPDIR=$scratch PATH=$build/bin:$build/tests/bin:$PATH LD_LIBRARY_PATH=$build/tests/double

fail() {
  echo "$*" >&2
  exit 1
}

hung=$(truelap record -o forks.truelap -- recorded_target forks "$forks" 2>/dev/null)
echo "$forks forks: $hung"
[[ $hung == "0 hung" ]] || exit 1

# Prints each run as one line.
runs_of() {
  truelap report --format json "$1" | python3 -c 'import json, sys; print(*json.load(sys.stdin)["runs"], sep="\n")'
}

truelap record -o old.truelap --runs 2 -- recorded_target events >/dev/null 2>&1
old=$(runs_of old.truelap)

mkfifo requests
mkdir server
truelap record -o server.truelap --spool server -- recorded_target serve <requests >served 2>/dev/null &
exec 3>requests
echo "work 30000" >&3
until [[ -s served ]]; do sleep 0.1; done

names=(record append snapshot)
commands=("record --force -o out.truelap --progress -- recorded_target launches 200000"
  "record --append -o out.truelap --progress -- recorded_target launches 200000"
  "snapshot server --append -o out.truelap")
lengths=() before=(0 0 0) after=(0 0 0)
for command in "${commands[@]}"; do
  start=${EPOCHREALTIME//[.,]/}
  # shellcheck disable=SC2086
  truelap $command >/dev/null 2>&1
  lengths+=($((${EPOCHREALTIME//[.,]/} - start)))
done

for ((kill = 0; kill < kills; kill++)); do
  kind=$((kill % 3))
  cp old.truelap out.truelap
  # Every other kill falls near the end, where the file is written.
  thousandths=$((kill % 2 ? RANDOM % 1100 : 800 + RANDOM % 300))
  # shellcheck disable=SC2086
  truelap ${commands[kind]} >/dev/null 2>&1 3>&- &
  sleep "$((lengths[kind] * thousandths / 1000))e-6"
  kill -KILL $! 2>/dev/null || true
  wait $! 2>/dev/null || true
  now=$(runs_of out.truelap) || fail "kill $kill, of ${names[kind]}: the capture does not open"
  if [[ $now == "$old" ]]; then
    before[kind]=$((before[kind] + 1))
  elif [[ ($kind == 0 && $now == *"'launches': 200000"*) || $now == "$old"$'\n'* ]]; then
    after[kind]=$((after[kind] + 1))
  else
    fail "kill $kill, of ${names[kind]}: the old runs changed"
  fi
done
exec 3>&-
wait
for kind in 0 1 2; do
  echo "${names[kind]}: ${before[kind]} kills left the old capture, ${after[kind]} the whole new one"
done
