"""Makes a wheel of an installed toolkit. It is also pip's way to build one from a checkout.

The toolkit goes to PREFIX/libexec/wastecc, as in the conda package, with scripts in PREFIX/bin that
lead to it. A wheel cannot hold links, so each becomes a copy, or a folder of files that forward.
"""

import base64
import hashlib
import os
import shutil
import subprocess
import sysconfig
import tempfile
import zipfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
SCRIPT = '#!/bin/sh\nexec "$(dirname "$(readlink -f "$0")")/{}" "$@"\n'
LARGE = 8 << 20


def write_script(path: Path, program: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(SCRIPT.format(program))
    path.chmod(0o755)


def forward_folder(link: Path, target: Path) -> None:
    """A copy of a header would be a second header to `#pragma once`."""
    for file in [path for path in target.rglob("*") if path.is_file()]:
        inner = file.relative_to(target)
        way = os.path.relpath(file, (link / inner).parent)
        if target.name != "lib64":
            text = f'#include "{way}"\n'
        elif file.suffix in [".so", ".a"] and inner.parts[0] != "clang":
            text = f'INPUT("{way}")\n'
        else:
            continue
        (link / inner).parent.mkdir(parents=True, exist_ok=True)
        (link / inner).write_text(text)


def replace_links(toolkit: Path) -> None:
    targets = {path: path.resolve() for path in toolkit.rglob("*") if path.is_symlink()}
    # Files first, for the folders to forward to them. The outer folders forward to no inner one.
    for link in sorted(targets, key=lambda path: (path.is_dir(), path.parent.name == "cccl")):
        target = targets[link]
        link.unlink()
        if target.is_dir():
            forward_folder(link, target)
        elif link.parent.name == "bin" and target.stat().st_size > LARGE:
            write_script(link, os.path.relpath(target, link.parent))
        else:
            shutil.copy(target, link)


def write_archive(folder: Path, record: str, wheel: Path) -> None:
    lines = [f"{record},,\n"]
    unfinished = wheel.with_suffix(".part")
    with zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            name, data = path.relative_to(folder), path.read_bytes()
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=")
            lines.append(f'"{name}",sha256={digest.decode()},{len(data)}\n')
            archive.write(path, name)
        archive.writestr(record, "".join(lines))
    unfinished.replace(wheel)


def pack(toolkit: Path, platform: str, output: Path) -> str:
    """Uses the toolkit up, and returns the wheel's name."""
    replace_links(toolkit)
    python = toolkit / "share/wastecc/python"
    (metadata,) = python.glob("*.dist-info")
    tag = f"py3-none-{platform}"
    with tempfile.TemporaryDirectory(dir=toolkit.parent) as scratch:
        root = Path(scratch)
        info, data = root / metadata.name, root / f"{metadata.stem}.data"
        shutil.copytree(metadata, info)
        shutil.copy(toolkit / "share/doc/wastecc/LICENSE", info)
        (info / "WHEEL").write_text(
            f"Wheel-Version: 1.0\nGenerator: wastecc\nRoot-Is-Purelib: false\nTag: {tag}\n")
        for module in python.glob("wastecc*.py"):
            shutil.copy(module, root)
        for program in ["wastecc", "waste"]:
            write_script(data / "scripts" / program, f"../libexec/wastecc/bin/{program}")
        (data / "data/libexec").mkdir(parents=True)
        toolkit.rename(data / "data/libexec/wastecc")
        name = f"{metadata.stem}-{tag}.whl"
        write_archive(root, f"{metadata.name}/RECORD", output / name)
    return name


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: object = None) -> str:
    """Such a wheel uses this machine's LLVM and other libraries, and is for this machine alone."""
    with tempfile.TemporaryDirectory() as scratch:
        toolkit = Path(scratch) / "toolkit"
        subprocess.run([CHECKOUT / "dev", "install", toolkit], check=True)
        return pack(toolkit, sysconfig.get_platform().replace("-", "_"), Path(wheel_directory))
