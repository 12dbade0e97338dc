#!/usr/bin/env bash
# Drives the real window on an X server of its own, with mouse and keys: record, open, select, zoom, export.
# Then runs the tasks of tasks_test.cpp there, at single and double scale.
# usage: under_xvfb.sh FOLDER_OF_PROGRAMS WINDOW_TEST
set -euo pipefail

for tool in xvfb-run xdotool openbox; do
  command -v "$tool" >/dev/null || { echo "skipped: $tool is not installed"; exit 77; }
done
if [[ -z ${TRUELAP_OWN_DISPLAY:-} ]]; then
  TRUELAP_OWN_DISPLAY=1 exec xvfb-run --auto-servernum --server-args='-screen 0 2600x1520x24 -nolisten tcp' bash "$0" "$@"
fi

programs=$(realpath "$1")
scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill; rm -rf "$scratch"' EXIT
cd "$scratch"
export XDG_CONFIG_HOME=$scratch/config XDG_DATA_HOME=$scratch/data XDG_CACHE_HOME=$scratch/cache
export XDG_RUNTIME_DIR=$scratch QT_QPA_PLATFORM=xcb QT_QPA_PLATFORMTHEME='' QT_SCALE_FACTOR=1

eventually() {
  for _ in $(seq "${tenths:-300}"); do
    if "$@" >/dev/null 2>&1; then return; fi
    sleep 0.1
  done
  echo "never true: $*" >&2
  return 1
}

active_title_has() { [[ $(xdotool getactivewindow getwindowname) == *"$1"* ]]; }

is_in_main_window() { [[ $(xdotool getactivewindow) == "$main" ]]; }

# through_dialog KEY TITLE PATH CHECK...: opens a file dialog and gives it the path, after which the check must hold.
# On a busy machine the dialog can lose keys and refuse what is left, so then it is closed and all is done again.
through_dialog() {
  for _ in 1 2 3 4; do
    xdotool key "$1"
    eventually active_title_has "$2"
    sleep 0.3
    xdotool key ctrl+a type --delay 4 "$3"
    xdotool key Return
    if tenths=100 eventually "${@:4}"; then
      eventually is_in_main_window
      return
    fi
    for _ in {1..10}; do
      is_in_main_window || { xdotool key Escape && sleep 1; }
    done
  done
  return 1
}

point_at() { xdotool mousemove --window "$(xdotool getactivewindow)" "$1" "$2"; }

# Leaves the words of the timeline, as it is now, in NAME.txt.
export_timeline() {
  through_dialog ctrl+e Export "$scratch/$1.svg" test -s "$1.svg"
  tr -d '\n' <"$1.svg" | sed 's/<[^>]*>/\n/g' | grep '[^ ]' >"$1.txt"
}

has_verdicts() { export_timeline "opened$((++tries))" && cp "opened$tries.txt" opened.txt && grep 'Timeline of' opened.txt; }

openbox --startup "touch $scratch/ready" 2>/dev/null &
eventually test -e ready
"$programs/truelap-gui" &
gui=$!
eventually active_title_has Truelap
main=$(xdotool getactivewindow)

if compgen -G "$programs/../lib/truelap/*inject*" >/dev/null; then
  echo "record"
  xdotool key ctrl+r
  xdotool type --delay 1 touch
  xdotool key Tab Tab
  xdotool type --delay 1 "'$scratch/it ran'"
  xdotool key Return
  eventually active_title_has touch-
  test -e 'it ran'
fi

echo "open"
through_dialog ctrl+o Open "$(realpath "$programs/../share/truelap/examples/missing_sync.truelap")" \
  active_title_has missing_sync
tries=0
eventually has_verdicts
grep ': wrong$' opened.txt
grep '^missed' opened.txt

echo "select"
point_at 150 210
xdotool click 1
export_timeline selected
grep ': sound$' selected.txt

echo "zoom"
point_at 900 300
xdotool keydown ctrl click --repeat 6 --delay 1 4 keyup ctrl
export_timeline zoomed
if cmp -s selected.txt zoomed.txt; then echo "the wheel did not zoom" >&2; exit 1; fi
xdotool key f
export_timeline fitted
cmp selected.txt fitted.txt

xdotool key ctrl+q
wait "$gui"

cd "$programs/.."
for scale in 1 2; do
  echo "tasks at scale $scale"
  QT_SCALE_FACTOR=$scale "$2" --gtest_filter='*Tasks*' --gtest_brief=1
done
