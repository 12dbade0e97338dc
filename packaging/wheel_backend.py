"""Builds the wheel, for pip and for `./dev package`. It needs no Python package, so pip needs no network.

python3 packaging/wheel_backend.py BUILD OUT    packs a tree that is built already
"""

from __future__ import annotations

import base64
import hashlib
import os
import platform
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VERSION = re.findall(r"project\(Truelap VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
METADATA = f"""Metadata-Version: 2.1
Name: truelap
Version: {VERSION}
Summary: Says whether a CUDA program's timings are right, and why its GPU waits
Requires-Python: >=3.9
Description-Content-Type: text/markdown

"""
ENTRY_POINTS = """[console_scripts]
truelap = truelap.__main__:main

[pytest11]
truelap = truelap.pytest_plugin
"""


def installed_files(build: Path, stage: Path) -> dict[str, bytes]:
    for component in ("cli", "bundled", "python"):
        install = ["cmake", "--install", str(build), "--component", component, "--prefix", str(stage)]
        subprocess.run(
            [*install, *(["--strip"] if component == "cli" else [])], check=True, stdout=subprocess.DEVNULL
        )
    paths = sorted(path for path in stage.rglob("*") if path.is_file())
    # A wheel has no links, so a library goes in once, under the name that it is loaded by.
    linked_to = {path.parent / os.readlink(path) for path in paths if path.is_symlink()}
    return {
        f"truelap/{path.relative_to(stage)}": path.read_bytes() for path in paths if path not in linked_to
    }


def pack(build: Path, out: Path) -> str:
    with tempfile.TemporaryDirectory() as stage:
        files = installed_files(build, Path(stage))
    binaries = [content for content in files.values() if content.startswith(b"\x7fELF")]
    glibc = max(int(minor) for content in binaries for minor in re.findall(rb"\0GLIBC_2\.(\d+)", content))
    tag = f"py3-none-manylinux_2_{glibc}_{platform.machine()}"
    info = f"truelap-{VERSION}.dist-info"
    files[f"{info}/METADATA"] = METADATA.encode() + (ROOT / "README.md").read_bytes()
    files[f"{info}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: truelap\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    )
    files[f"{info}/entry_points.txt"] = ENTRY_POINTS.encode()
    record = [
        f"{name},sha256={base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip('=')},{len(data)}"
        for name, data in files.items()
    ]
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,\n"]).encode()

    wheel = out / f"truelap-{VERSION}-{tag}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if data.startswith(b"\x7fELF") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel.name


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    with tempfile.TemporaryDirectory() as build:
        options = ["-GNinja", "-DCMAKE_UNITY_BUILD=ON", "-DTRUELAP_GUI=OFF", "-DTRUELAP_TESTS=OFF"]
        try:
            subprocess.run(["cmake", "-S", str(ROOT), "-B", build, *options], check=True)
        except (OSError, subprocess.CalledProcessError):
            packages = " ".join((ROOT / "packaging" / "debian_packages.txt").read_text().split())
            sys.exit(f"Building Truelap needs these packages, by Debian's names: {packages}")
        if not Path(build, "include", "truelap_inject").exists():
            sys.exit("Building Truelap's recorder needs the CUDA Toolkit, 12 or later, with CUPTI's headers.")
        subprocess.run(["cmake", "--build", build, "--target", "cli_component"], check=True)
        return pack(Path(build), Path(wheel_directory))


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    name = f"truelap-{VERSION}"
    archive = Path(sdist_directory, f"{name}.tar.gz").absolute()
    options = [f"--prefix={name}/", f"--add-virtual-file={name}/PKG-INFO:{METADATA}", f"--output={archive}"]
    subprocess.run(["git", "archive", *options, "HEAD"], cwd=ROOT, check=True)
    return archive.name


if __name__ == "__main__":
    print(Path(sys.argv[2], pack(Path(sys.argv[1]), Path(sys.argv[2]))))
