#!/usr/bin/env python3
"""Runs random kernels in every engine, and names those whose results differ.

The reference is what an H100 printed (Inputs/h100.txt, built by nvcc 13.0 with -arch=sm_90), and
for other seeds, the first way that is run.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
KERNELS_IN_A_PROGRAM = 12
SECONDS_FOR_A_STEP = 600

# Each way's compiler, and its options for `waste`.
WAYS: dict[str, tuple[str, list[str]]] = {
    "scalar": ("wastecc", ["--engine=scalar"]),
    "default": ("wastecc", []),
    "fibers": ("wastecc", ["--engine=fibers", "--seed=7"]),
    "avx2": ("wastecc", ["--cpu=x86-64-v3"]),
    "checks": ("wastecc", ["--check=all"]),
    "jit": ("nvcc", []),
    "interpreter": ("nvcc", ["--engine=interpreter"]),
}


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True, timeout=SECONDS_FOR_A_STEP)


def by_kernel(output: str) -> dict[str, str]:
    return {line.split()[0]: line for line in output.splitlines()}


def disagreements(args: argparse.Namespace, seeds: range) -> list[str]:
    compilers = {"wastecc": args.toolkit / "bin" / "wastecc", "nvcc": args.nvcc}
    expected = by_kernel((HERE / "Inputs" / "h100.txt").read_text())
    found = []
    with tempfile.TemporaryDirectory() as name:
        source = Path(name) / "kernels.cu"
        source.write_text(output_of(sys.executable, HERE / "generate.py", f"--seed={seeds.start}",
                                    f"--count={len(seeds)}"))
        for way in args.way:
            compiler, options = WAYS[way]
            program = source.with_name(compiler)
            try:
                if not program.exists():
                    output_of(compilers[compiler], "-w", source, "-o", program)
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
    parser.add_argument("--nvcc", type=Path, help="NVIDIA's compiler, for the PTX engines")
    parser.add_argument("--way", action="append", choices=WAYS, help="the default is all")
    parser.add_argument("--seed", type=int, default=1, help="of the first kernel")
    parser.add_argument("--count", type=int, default=24, help="kernels to run")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="programs at a time")
    args = parser.parse_args()
    possible = [way for way, (compiler, _) in WAYS.items() if args.nvcc or compiler != "nvcc"]
    args.way = args.way or possible
    if not set(args.way) <= set(possible):
        parser.error("the PTX engines need --nvcc")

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
