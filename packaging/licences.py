#!/usr/bin/env python3
"""licences.py BUILD TOOLKIT gives an installed toolkit the licences of all that went into it.

No list is kept. Ninja knows each header that the build read, the build folder links to what is
copied, and conda or dpkg knows whose they are.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Iterable

COPIED = ["include/thrust/version.h", "lib64/clang/include/stddef.h", "lib64/clang/include/omp.h"]


def conda_licences(prefix: Path, files: set[Path]) -> dict[str, Path]:
    names = {str(file.relative_to(prefix)) for file in files}
    records = [json.loads(path.read_text()) for path in prefix.glob("conda-meta/*.json")]
    return {record["name"]: Path(record["extracted_package_dir"]) / "info"
            for record in records if not names.isdisjoint(record["files"])}


def debian_licences(files: set[Path]) -> dict[str, Path]:
    listed = subprocess.check_output(["dpkg-query", "--search", *files], text=True)
    names = {line.partition(":")[0] for line in listed.splitlines()}
    return {name: Path("/usr/share/doc") / name / "copyright" for name in names}


def conda_prefix_of(file: Path) -> "Path | None":
    return next((folder for folder in file.parents if (folder / "conda-meta").is_dir()), None)


def copy_licences(files: Iterable[Path], toolkit: Path) -> None:
    by_prefix: dict["Path | None", set[Path]] = {}
    for file in files:
        by_prefix.setdefault(conda_prefix_of(file), set()).add(file)
    for prefix, owned in by_prefix.items():
        found = conda_licences(prefix, owned) if prefix else debian_licences(owned)
        for name, source in found.items():
            folder = toolkit / "share/doc/wastecc/licences" / name
            folder.mkdir(parents=True, exist_ok=True)
            if source.is_file():
                shutil.copy(source, folder)
            elif (source / "licenses").is_dir():
                shutil.copytree(source / "licenses", folder, dirs_exist_ok=True)
            else:
                about = json.loads((source / "about.json").read_text())
                (folder / "SPDX").write_text(f"SPDX-License-Identifier: {about['license']}\n")


def borrowed_files(build: Path) -> set[Path]:
    listed = subprocess.check_output(["ninja", "-C", build, "-t", "deps"], text=True)
    headers = {line.strip() for line in listed.splitlines() if line.startswith(" ")}
    files = {(build / name).resolve() for name in [*headers, *COPIED]}
    checkout = Path(__file__).resolve().parent.parent
    return {file for file in files if file.exists() and (
        (build / "cccl") in file.parents or not {build, checkout} & set(file.parents))}


if __name__ == "__main__":
    copy_licences(borrowed_files(Path(sys.argv[1]).resolve()), Path(sys.argv[2]))
