#!/usr/bin/env python3
"""Compiles cut and shuffled CUDA sources under each kind of flag.

The compiler may take each or refuse it with a message, but must not crash or hang.
"""

import argparse
import random
import re
import subprocess
import sys
from pathlib import Path

FLAGS = [
    "-c", "-c -Xcompiler -Wall,-Wextra,-Werror", "-c -G -g", "-dc", "-ptx", "-cuda", "-E", "-M",
    "-c -deviceemu -arch=sm_10", "-c -use_fast_math -O3", "-c --coverage", "-c -std=c++03",
    "-c -std=c++20 --expt-relaxed-constexpr", "-c --remarks --default-stream=per-thread",
    "-c -Xcompiler -fopenmp,-ffast-math,-fsanitize=address", "-ptx -default-device -rdc=true",
]
QUALIFIERS = [
    "__global__", "__device__", "__host__", "__shared__", "__constant__", "__managed__", "static",
    "extern", "const", "constexpr", "inline", "volatile", "virtual", "__noinline__", "thread_local",
]
TOKEN = re.compile(r'^[ \t]*#.*\n|"(?:\\.|[^"\\\n])*"|\w+|\n|\S', re.MULTILINE)


def mutate(text: str, chance: random.Random) -> str:
    """Returns the text after one change; the gentler ones get past the parser."""
    text = re.sub(r"^\s*//.*\n", "", text, flags=re.MULTILINE)
    tokens = [match.span() for match in TOKEN.finditer(text)]
    lines = text.splitlines(keepends=True)
    words = [span for span in tokens if text[slice(*span)].isidentifier()]
    qualifiers = [span for span in words if text[slice(*span)] in QUALIFIERS] or words
    start, end = chance.choice(tokens)
    way = chance.randrange(7)
    if way == 0:
        return text[:end]
    if way == 1:
        return text[:chance.choice([m.end() for m in re.finditer(r"[};]\n", text)] or [end])]
    if way == 2:
        return text[:start] + text[slice(*chance.choice(tokens))] * chance.randrange(2) + text[end:]
    if way == 3:
        lines.insert(chance.randrange(len(lines)), lines.pop(chance.randrange(len(lines))))
        return "".join(lines)
    if way == 4:
        start, end = chance.choice(words)
        return text[:start] + text[slice(*chance.choice(words))] + text[end:]
    start, end = chance.choice(qualifiers)
    return f"{text[:start]}{chance.choice(QUALIFIERS)} {text[end if way == 5 else start:]}"


def problem_with(command: list[str]) -> str | None:
    try:
        result = subprocess.run(command, capture_output=True, errors="replace", timeout=100)
    except subprocess.TimeoutExpired:
        return "it did not end"
    crashed = re.search(r"ended by signal|exited with status|LLVM ERROR", result.stderr)
    refused = result.returncode == 1 and "error" in result.stderr
    if crashed or (result.returncode and not refused):
        return result.stderr[-600:] or "it failed with no message"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", required=True)
    parser.add_argument("--folder", type=Path, required=True, help="keeps the sources that fail")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=len(FLAGS))
    parser.add_argument("sources", type=Path, nargs="+")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    failures = 0
    for seed in range(options.seed, options.seed + options.count):
        chance = random.Random(seed)
        original = chance.choice(sorted(options.sources))
        source = options.folder / f"{seed}.cu"
        source.write_text(mutate(original.read_text(errors="replace"), chance))
        command = [options.compiler, str(source), "-o", str(options.folder / "output"),
                   "--extended-lambda", f"-I{original.parent}", *FLAGS[seed % len(FLAGS)].split()]
        if problem := problem_with(command):
            print(" ".join(command), problem, sep="\n", flush=True)
            failures += 1
        else:
            source.unlink()
    print(f"{options.count} sources, {failures} failed")
    return failures != 0


if __name__ == "__main__":
    sys.exit(main())
