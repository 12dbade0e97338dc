#!/usr/bin/env bash
# run.sh WHEEL ARCHIVE: installs both outside the checkout and uses them on the GPU.
# python3 must have PyTorch, pandas, pytest, pytest-benchmark and ipykernel. It needs no network.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
wheel=$(realpath "$1")
archive=$(realpath "$2")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
cp "$here"/*.py "$here/../../../resources/examples/training.py" .

finds_the_mistake() {
  "$1" record --force -o run.truelap -- "$2" training.py 2>report.txt
  grep 'WRONG    training.py:21-23' report.txt
}

tar -xf "$archive"
finds_the_mistake truelap-*/bin/truelap python3

python3 -m venv --without-pip venv
site() { "$1" -c 'import sysconfig; print(sysconfig.get_path("purelib"))'; }
site python3 >"$(site venv/bin/python)/frameworks.pth"
venv/bin/python -m pip install --quiet --no-index --no-cache-dir "$wheel"
export PATH=$folder/venv/bin:$PATH
finds_the_mistake truelap python
python notebook.py
python -m pytest --quiet --truelap timers.py >pytest.txt || true
grep '^FAILED timers.py::test_without_a_wait' pytest.txt
grep '^FAILED timers.py::test_benchmark_without_a_wait' pytest.txt
grep '2 failed, 2 passed' pytest.txt
echo "All passed."
