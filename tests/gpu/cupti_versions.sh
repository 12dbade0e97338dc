#!/usr/bin/env bash
# Runs the recorder's GPU tests in C++ with other versions of CUPTI, from conda-forge.
#
#   tests/gpu/cupti_versions.sh prepare [VERSION...]    fetches them, and builds the tests with CUDA 12's compiler
#   tests/gpu/cupti_versions.sh run                     needs a GPU and no network; prints a row for each
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$root/build-cuda-12
tools=${TRUELAP_CONDA:-$root/build-conda}

prepare() {
  (($#)) || set -- 12.1 12.4 12.8 13.0
  fetch() { [[ -d $tools/$1 ]] || micromamba create --yes --prefix "$tools/$1" --channel conda-forge "${@:2}"; }
  # Programs from a newer one call functions that the older CUPTIs do not report.
  fetch toolkit cuda-version=12.4 cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static cuda-driver-dev cuda-cupti-dev \
    cuda-nvtx-dev cuda-nvml-dev cuda-profiler-api
  for version in "$@"; do
    fetch "$version" "cuda-version=$version" cuda-cupti
    mkdir -p "$build/cupti/$version"
    cp --dereference "$tools/$version/lib/libcupti.so.${version%%.*}" "$tools/toolkit/lib/libcudart.so.12" \
      "$build/cupti/$version"
    # The tests' own program asks for this name, and must not bring in a second CUPTI.
    [[ $version != 12.* ]] || ln -sf libcupti.so.12 "$build/cupti/$version/libcupti.so.13"
  done
  cmake -S "$root" -B "$build" -G Ninja -DCMAKE_UNITY_BUILD=ON -DTRUELAP_TESTS=ON -DTRUELAP_GUI=OFF \
    -DCUDAToolkit_ROOT="$tools/toolkit"
  cmake --build "$build" --target capture_tests gpu_tests
}

run() {
  cd "$build"
  local status=0 library result
  for library in "$build"/cupti/*/libcupti.so.13; do
    result=$(for program in capture_tests gpu_tests; do
      TRUELAP_TEST_CUPTI=$library "tests/bin/$program" --gtest_filter='OnGpu.*:On/*/Gpu' || echo "[  FAILED  ] $program ("
    done 2>&1 | tee "${library%/*}.log")
    count() { grep -c "^\[ *$1 *\] .* (" <<<"$result" || true; }
    echo "CUPTI $(basename "${library%/*}"): $(count OK) passed, $(count FAILED) failed, $(count SKIPPED) skipped"
    [[ $(count FAILED) == 0 && $(count OK) != 0 ]] || status=1
  done
  return $status
}

case ${1:-} in
  prepare) prepare "${@:2}" ;;
  run) run ;;
  *)
    sed -n '2,5s/^# \?//p' "${BASH_SOURCE[0]}" >&2
    exit 2
    ;;
esac
