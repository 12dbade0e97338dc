#!/usr/bin/env bash
# Runs `./dev test` on a bare Debian 13, which it installs into build-debian-13. Run it on Debian, as root.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
system=$root/build-debian-13
# shellcheck source=tools/apt.sh
source "$root/tools/apt.sh"
install_packages debootstrap

[[ -x $system/usr/bin/apt-get ]] || debootstrap --variant=minbase trixie "$system"
cp /etc/hosts /etc/resolv.conf "$system/etc"

run_inside() {
  local root=$1 system=$2
  mkdir -p "$system"/{source,usr/local/cuda}
  mount --bind -o ro "$root" "$system/source"
  for folder in /proc /dev /usr/local/cuda; do
    [[ ! -d $folder ]] || mount --rbind "$folder" "$system$folder"
  done
  chroot "$system" env -i HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin:/usr/local/cuda/bin TRUELAP_BUILD=/build \
    /source/dev test "${@:3}"
}
export -f run_inside
# The mounts are in a namespace of their own, and go with it.
unshare --mount --propagation private bash -ec 'run_inside "$@"' bash "$root" "$system" "$@"
