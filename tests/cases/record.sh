#!/usr/bin/env bash
# record.sh TRUELAP FOLDER [CASE...]: builds the programs, and records each on the GPU as FOLDER/CASE.truelap.
set -euo pipefail

programs=$(dirname "$(realpath "$0")")/programs
truelap=$(realpath "$1")
captures=$(realpath -m "$2")
shift 2
# Captures keep the name of the folder, so it is a neutral one.
mkdir -p "$captures" /tmp/cases
cp "$programs"/*.* /tmp/cases
cd /tmp/cases
if (($# == 0)); then
  for file in "$programs"/*.cu "$programs"/*.py; do set -- "$@" "$(basename "${file%.*}")"; done
fi

for name in "$@"; do
  case $name in
    reader) options=(-g -gencode "arch=compute_80,code=sm_80") ;; # Built for another GPU.
    tiles) options=(-g -G -arch=native) ;;
    template_returns_vector | rates_without_lines) options=(-arch=native) ;;
    *) options=(-g -arch=native -Xcompiler -fopenmp) ;;
  esac
  if [[ -f $name.cu ]]; then nvcc -O3 "${options[@]}" "$name.cu" -o "$name" & fi
done
wait

# One at a time: a second process on the GPU would stretch the kernels of the first.
export GLOO_SOCKET_IFNAME=lo
status=0
for name in "$@"; do
  command=("./$name")
  if [[ -f $name.py ]]; then command=(python3 "$name.py"); fi
  if [[ $name == test_* ]]; then command=(python3 -m pytest -q "$name.py"); fi
  echo "== $name"
  "$truelap" record --force -o "$captures/$name.truelap" -- "${command[@]}" </dev/null || status=1
done
exit $status
