#!/usr/bin/env python3
"""Runs random kernels in every engine, and names those whose results differ.

The reference is what an H100 printed (Inputs/h100.txt, built by nvcc 13.0 with -arch=sm_90), and
for other seeds, the first way that is run. The PTX engines run what nvcc makes of the kernels, or
without nvcc, what Clang does.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from generate import FIRST_PROTOCOL_SEED

HERE = Path(__file__).resolve().parent
KERNELS_IN_A_PROGRAM = 12
SECONDS_FOR_A_STEP = 120
PTX_BY_CLANG = ["clang++-19", "-x", "cuda", "--cuda-device-only", "--cuda-gpu-arch=sm_90",
                "--cuda-feature=+ptx80", "-nocudainc", "-nocudalib", "--cuda-path=/nonexistent",
                "-O2", "-S", "-w", "-DONLY_KERNELS"]

# The form of the kernels that each way runs, and its options for `waste`.
WAYS: dict[str, tuple[str, list[str]]] = {
    "scalar": ("source", ["--engine=scalar"]),
    "default": ("source", []),
    "fibers": ("source", ["--engine=fibers", "--seed=7"]),
    "avx2": ("source", ["--cpu=x86-64-v3"]),
    "checks": ("source", ["--check=all"]),
    "jit": ("ptx", ["--engine=jit"]),
    "tiers": ("ptx", ["--interpret-blocks=1"]),
    "interpreter": ("ptx", ["--engine=interpreter"]),
}


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True, timeout=SECONDS_FOR_A_STEP)


def by_kernel(output: str) -> dict[str, str]:
    return {line.split()[0]: line for line in output.splitlines()}


def build(args: argparse.Namespace, source: Path, form: str, program: Path) -> None:
    wastecc = args.toolkit / "bin" / "wastecc"
    if form == "source":
        output_of(wastecc, "-w", "-arch=sm_90", source, "-o", program)
    elif args.nvcc:
        output_of(args.nvcc, "-w", "-arch=compute_90", source, "-o", program)
    else:
        ptx = source.with_suffix(".ptx")
        output_of(*PTX_BY_CLANG, source, "-o", ptx)
        output_of(wastecc, f'-DPTX_FILE="{ptx}"', source, "-lcuda", "-o", program)


def disagreements(args: argparse.Namespace, seeds: range) -> list[str]:
    expected = by_kernel((HERE / "Inputs" / "h100.txt").read_text())
    found = []
    with tempfile.TemporaryDirectory() as name:
        source = Path(name) / "kernels.cu"
        source.write_text(output_of(sys.executable, HERE / "generate.py", f"--seed={seeds.start}",
                                    f"--count={len(seeds)}"))
        for way in args.way:
            form, options = WAYS[way]
            if way == "checks" and seeds[-1] >= FIRST_PROTOCOL_SEED:
                # A plain flag works on a GPU, but is a race.
                options = ["--check=init,sync"]
            program = source.with_name(form)
            try:
                if not program.exists():
                    build(args, source, form, program)
                results = by_kernel(output_of(args.toolkit / "bin" / "waste", *options, program))
            except subprocess.SubprocessError as error:
                found.append(f"k{seeds[0]} to k{seeds[-1]}, {way}: {error}")
                continue
            for kernel in (f"k{seed}" for seed in seeds):
                result = results.get(kernel, "nothing")
                if result != expected.setdefault(kernel, result) or f"{kernel} 0 " not in result:
                    found.append(f"{way} gives '{result}', not '{expected[kernel]}'")
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--toolkit", type=Path, default=HERE.parent.parent / "build")
    parser.add_argument("--nvcc", type=Path, help="NVIDIA's compiler, to make the PTX")
    parser.add_argument("--way", action="append", choices=WAYS, help="the default is all")
    parser.add_argument("--seed", type=int, default=1, help="of the first kernel")
    parser.add_argument("--count", type=int, default=24, help="kernels to run")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="programs at a time")
    args = parser.parse_args()
    args.way = args.way or list(WAYS)

    seeds = range(args.seed, args.seed + args.count)
    programs = [seeds[first:][:KERNELS_IN_A_PROGRAM]
                for first in range(0, len(seeds), KERNELS_IN_A_PROGRAM)]
    count = 0
    with ThreadPoolExecutor(args.jobs) as pool:
        for found in pool.map(lambda part: disagreements(args, part), programs):
            print(*(line + "\n" for line in found), sep="", end="", flush=True)
            count += len(found)
    print(f"{len(seeds)} kernels, {len(args.way)} ways, {count} disagreements")
    return 1 if count else 0


if __name__ == "__main__":
    sys.exit(main())
