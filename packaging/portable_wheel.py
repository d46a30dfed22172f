#!/usr/bin/env python3
"""portable_wheel.py ENVIRONMENT OUTPUT makes the wheel from an installed conda package.

Each library that conda installed for the toolkit is copied into it. The copy gets a name of its
own, so that a program or a Python package may have another release of that library.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from licences import copy_licences
from toolkit_wheel import pack

PLATFORM = "manylinux_2_28_x86_64"
# The newest versions of the system's symbols that every such system has.
NEWEST = {"GLIBC": (2, 28), "GCC": (7, 0, 0), "GLIBCXX": (3, 4, 24), "CXXABI": (1, 3, 11)}
SYSTEMS = re.compile(r"ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so")


def patchelf(file: Path, *options: str) -> list[str]:
    return subprocess.check_output(["patchelf", *options, file], text=True).split()


def is_binary(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        return stream.read(4) == b"\x7fELF"


def needs_newer(file: Path, library: str) -> bool:
    headers = subprocess.check_output(["objdump", "-p", file], text=True)
    needs = headers.partition(f"required from {library}:")[2].partition("required from")[0]
    return any(tuple(map(int, numbers.split("."))) > NEWEST[family]
               for family, numbers in re.findall(r" (%s)_([\d.]+)" % "|".join(NEWEST), needs))


def bundle(toolkit: Path, libraries: Path) -> list[Path]:
    """Returns the libraries that were copied."""
    folder = toolkit / "lib64"
    # Programs name these themselves, so they keep their names.
    names = {link.resolve(): patchelf(link, "--print-soname")[0] for link in folder.iterdir()
             if libraries in link.resolve().parents}
    for original, name in names.items():
        (folder / name).unlink()
        shutil.copy(original, folder / name)

    pending = [file for file in toolkit.rglob("*") if not file.is_symlink() and is_binary(file)]
    for file in pending:
        for needed in patchelf(file, "--print-needed"):
            if SYSTEMS.match(needed) and not needs_newer(file, needed):
                continue
            original = (libraries / needed).resolve()
            if original not in names:
                if (folder / needed).exists():
                    continue
                if not original.exists():
                    sys.exit(f"{file.name} needs a {needed} that not every {PLATFORM} has")
                names[original] = needed.replace(".so", "-wastecc.so")
                copy = folder / names[original]
                subprocess.run(["strip", "--strip-unneeded", original, "-o", copy], check=True)
                patchelf(copy, "--set-soname", copy.name)
                pending.append(copy)
            patchelf(file, "--replace-needed", needed, names[original])
        # compat/bin gets copies of programs.
        folders = "$ORIGIN/../lib64" + (":$ORIGIN/../../lib64" if file.parent != folder else "")
        patchelf(file, "--force-rpath", "--set-rpath", folders)
    return list(names)


def main() -> None:
    environment, output = (Path(argument).resolve() for argument in sys.argv[1:])
    installed = environment / "libexec/wastecc"
    # Beside the original, its links still lead to conda's libraries.
    with tempfile.TemporaryDirectory(dir=environment) as scratch:
        toolkit = Path(shutil.copytree(installed, Path(scratch) / "wastecc", symlinks=True))
        copy_licences(bundle(toolkit, environment / "lib"), toolkit)
        pack(toolkit, PLATFORM, output)


if __name__ == "__main__":
    main()
