#!/usr/bin/env bash
# Runs the recorder's tests of Python on conda-forge's builds. Run it after `./dev test`; it needs micromamba.
#
#   tests/capture/pythons.sh [VERSION...]    such as 3.9, or 3.14t for a free-threaded build; by default all
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=${TRUELAP_BUILD:-$root/build}
(($#)) || set -- 3.9 3.10 3.11 3.12 3.13 3.13t 3.14 3.14t 3.15

cd "$build"
if [[ ! -x tests/bin/capture_tests ]]; then
  echo "Skipped: the recorder is not built."
  exit
fi
for version in "$@"; do
  prefix=$build/pythons/$version
  package=python=$version
  [[ $version != *t ]] || package=python-freethreading=${version%t}
  [[ -x $prefix/bin/python ]] || micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$package"
  echo "== Python $version"
  TRUELAP_TEST_PYTHONS=$prefix/bin/python tests/bin/capture_tests --gtest_filter='*Python*' --gtest_brief=1
  TRUELAP_TEST_PYTHONS=$prefix/bin/python ctest --output-on-failure --tests-regex python_test_recording
done
