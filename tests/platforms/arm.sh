#!/usr/bin/env bash
# Cross-builds the command and the recorder for AArch64 into build-arm, and runs the tests of the recorder and of
# the machine-code pairing on them under qemu-user. Run it on Debian, after `./dev test`.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
native=${TRUELAP_BUILD:-$root/build}
run=$root/build-arm
build=$run/cross
sysroot=$build/sysroot
# shellcheck source=tools/apt.sh
source "$root/tools/apt.sh"
install_packages g++-aarch64-linux-gnu qemu-user-static

# The packages are only unpacked, with lists of their own, so the system stays as it is.
if [[ ! -d $sysroot ]]; then
  mkdir -p "$build"/apt/{lists,archives}/partial
  touch "$build/apt/status"
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
    -o Dir::State="$build/apt" -o Dir::State::status="$build/apt/status" -o Dir::Cache="$build/apt")
  "${apt[@]}" update || true
  mapfile -t libraries < <(grep -e -dev "$root/packaging/debian_packages.txt")
  "${apt[@]}" install --yes --download-only --no-install-recommends "${libraries[@]}" libgtest-dev libgmock-dev python3
  for package in "$build"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$build/unpacked"; done
  find "$build/unpacked" -lname '/*' -printf '%p\0%l\0' | while read -r -d '' link && read -r -d '' target; do
    ln -sfn "$sysroot$target" "$link"
  done
  mv "$build/unpacked" "$sysroot"
fi

# The CUDA headers are the same for both processors, and the recorder links nothing of CUDA's.
headers=$(sed -n 's/^TRUELAP_CUPTI_INCLUDE:PATH=//p' "$native/CMakeCache.txt")
cmake -S "$root" -B "$build" -G Ninja -DCMAKE_UNITY_BUILD=ON -DTRUELAP_GUI=OFF -DCMAKE_CXX_FLAGS=-Wno-psabi \
  -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_SYSROOT="$sysroot" \
  -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
  -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER \
  -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON -DTRUELAP_CUPTI_INCLUDE="$headers" >/dev/null
cmake --build "$build" --target truelap truelap_attach truelap_counters recorded_target double_nvml machine_code_test

# With no help from the kernel, each Arm program needs a native one in its place that starts qemu. It is static,
# so that the recorder's LD_PRELOAD means nothing to it.
rm -rf "${run:?}"/{bin,lib,tests}
mkdir -p "$run"/{bin,tests/bin}
gcc -O1 -static -DSYSROOT="\"$sysroot\"" "$root/tests/platforms/start_qemu.c" -o "$build/start_qemu"
stand_in() {
  cp "$build/start_qemu" "$1"
  ln -s "$2" "$1.arm"
}
stand_in "$run/bin/truelap" "$build/bin/truelap"
stand_in "$run/bin/python3" "$sysroot/usr/bin/python3"
stand_in "$run/tests/bin/recorded_target" "$build/tests/bin/recorded_target"
ln -s "$build/lib" "$run/lib"
ln -s "$build"/tests/*double "$run/tests"

cd "$build"
TRUELAP_TEST_EMULATOR="qemu-aarch64-static -L $sysroot" qemu-aarch64-static -L "$sysroot" tests/bin/machine_code_test --gtest_brief=1
cd "$run"
left_out=(
  # They record, build, copy or strip this machine's own programs.
  KeepsTheOrderOfJoined AfterItIsKilled WorksFromAPath WithoutDebugInformation NativePairsNeedNoSymbols
  IsNotCalledOutdated WhereTheSystemRefuses TheGraphsOfJax
  # qemu keeps signals for itself, does not report a failed start, has no process_vm_readv, and cannot exec Arm code.
  InheritsNoDescriptor EachBadInput GiveTheLineAndWhat RedactingDrops ThroughShellForkAndExec
  # Refused on Arm.
  NativeCodeIsSampled
)
"$native/tests/bin/capture_tests" --gtest_brief=1 --gtest_filter="-$(printf '*%s*:' "${left_out[@]}")"
