#!/usr/bin/env python3
"""Runs the format checker and the linters.

clang-tidy is slow, so a clean result is remembered under a hash of all that it depends on: the
tool's version, its configuration, the compile command and the text of every included file.
"""

import argparse
import functools
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "wastecc-lint-1"
CLANG_TIDY = "clang-tidy-19"

# The other folders of tests/ hold input, whose line numbers and odd layouts are part of the test.
FORMATTED_FOLDERS = [
    "bench", "devrt", "driver", "examples", "headers", "rewriter", "tests/tools", "tests/unit"
]
CPP_SUFFIXES = [".c", ".cpp", ".cu", ".cuh", ".h"]
PYTHON_FOLDERS = ["bench", "devrt", "driver", "packaging", "tests", "tools"]
SHELL_SCRIPTS = ["dev", ".ci/run", "driver/standins/cuda-gdb"]


def find_files(folders: list[str], suffixes: list[str]) -> list[str]:
    paths = (path for folder in folders for path in (ROOT / folder).rglob("*"))
    return sorted(str(path.relative_to(ROOT)) for path in paths if path.suffix in suffixes)


def passes(*command: str) -> bool:
    """Runs a checker, and shows its output only if it fails."""
    done = subprocess.run(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
    )
    if done.returncode != 0:
        print(done.stdout, end="", flush=True)
    return done.returncode == 0


@functools.cache
def digest_of(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def tidy_stamps(build: Path, jobs: int) -> dict[str, Path]:
    """For each compiled source, the file that exists if clang-tidy has found it clean."""
    database = build / "compile_commands.json"
    version = subprocess.check_output([CLANG_TIDY, "--version"], text=True).splitlines()[0]
    inputs = {
        entry["file"]: [version, digest_of(str(ROOT / ".clang-tidy")), entry["command"]]
        for entry in json.loads(database.read_text())
        if not Path(entry["file"]).is_relative_to(build) and entry["file"].endswith(".cpp")
    }
    scan = ["clang-scan-deps-19", "-format=experimental-full", "-j", str(jobs)]
    found = json.loads(subprocess.check_output([*scan, f"-compilation-database={database}"]))
    for unit in found["translation-units"]:
        for command in unit["commands"]:
            if command["input-file"] in inputs:
                inputs[command["input-file"]] += sorted(map(digest_of, command["file-deps"]))

    def stamp(parts: list[str]) -> Path:
        portable = "\n".join(parts).replace(str(ROOT), "")
        return CACHE / hashlib.sha256(portable.encode()).hexdigest()

    return {source: stamp(parts) for source, parts in inputs.items()}


def tidy(build: Path, jobs: int, only: list[Path]) -> bool:
    def check(source: str) -> bool:
        clean = passes(CLANG_TIDY, "--quiet", "-p", str(build), source)
        if clean:
            stamps[source].touch()
        return clean

    CACHE.mkdir(parents=True, exist_ok=True)
    stamps = tidy_stamps(build, jobs)
    wanted = [s for s in stamps if any(Path(s).is_relative_to(path.resolve()) for path in only)]
    stale = [source for source in wanted if not stamps[source].exists()]
    print(f"clang-tidy: {len(stale)} of {len(wanted)} sources are new or changed", flush=True)
    with ThreadPoolExecutor(jobs) as pool:
        return all(list(pool.map(check, stale)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a finished build")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="checks at a time")
    parser.add_argument("only", nargs="*", type=Path, default=[ROOT], help="limit clang-tidy")
    args = parser.parse_args()

    cpp = find_files(FORMATTED_FOLDERS, CPP_SUFFIXES)
    python = find_files(PYTHON_FOLDERS, [".py"])
    scripts = SHELL_SCRIPTS + find_files(["packaging"], [".sh"])
    results = {
        "clang-format": passes("clang-format-19", "--dry-run", "--Werror", *cpp),
        "flake8": passes("flake8", *python),
        # One at a time, because scripts in different folders share a name.
        "mypy": all([passes("mypy", script) for script in python]),
        "shellcheck": passes("shellcheck", *scripts),
        "clang-tidy": tidy(args.build.resolve(), args.jobs, args.only),
    }
    for checker, clean in results.items():
        print(f"{checker}: {'clean' if clean else 'FAILED'}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
