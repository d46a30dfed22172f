#!/usr/bin/env python3
"""Measure what wastecc's checks, workers, start-up and compiler cost, as ratios within one run."""

import argparse
import os
import re
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Callable

from families import FAMILIES
from run import flags_in

HERE = Path(__file__).resolve().parent
SOURCES = {p.stem: p for p in sorted([*HERE.glob("*.cu"), *HERE.glob("applications/*.cu")])}
WORKLOADS = list(SOURCES)
COMPUTE_BOUND = ["black_scholes", "mandelbrot", "matmul_naive", "matmul_tiled", "nbody"]
SCALABLE = ["black_scholes", "histogram", "reduce_tree", "saxpy"]
MB = 1e6

EMPTY_PROGRAM = """__global__ void nothing() {}
int main() { nothing<<<1, 1>>>(); return cudaDeviceSynchronize(); }
"""
THRUST_SORT = """#include <thrust/device_vector.h>
#include <thrust/sort.h>
void sort(thrust::device_vector<int> &keys) { thrust::sort(keys.begin(), keys.end()); }
"""


@dataclass(frozen=True, order=True)
class Run:
    ms: float
    checksum: str
    device_bytes: int
    extra_bytes: int  # resident at the peak, beyond the program's own arrays


def seconds_of(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True)
    return time.perf_counter() - start


def cpu_seconds_of(command: list[str]) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return used() - before


def run_once(program: Path, options: str) -> Run:
    with tempfile.TemporaryFile("w+") as output:
        child = subprocess.Popen(
            program, stdout=output, stderr=output, env=os.environ | {"WASTE_OPTIONS": options}
        )
        _, child.returncode, usage = os.wait4(child.pid, 0)
        output.seek(0)
        text = output.read()
    found = re.fullmatch(r"bytes (\d+) (\d+)\n\w+ (\S+) (\S+)\n", text)
    if child.returncode != 0 or not found:
        sys.exit(f"{program.name} failed with '{options}':\n{text}")
    host, device = int(found[1]), int(found[2])
    return Run(float(found[3]), found[4], device, usage.ru_maxrss * 1024 - host - device)


class Bench:
    def __init__(self, args: argparse.Namespace, folder: Path) -> None:
        self.args = args
        self.folder = folder

    def compile_command(self, compiler: str, source: Path, output: Path) -> list[str]:
        flags = ["-O3", f"-I{HERE / 'common'}", *flags_in(source)]
        return [compiler, *flags, str(source), "-o", str(output)]

    def program(self, workload: str, scale: int = 1) -> Path:
        program = self.folder / f"{workload}-{scale}"
        if not program.exists():
            command = self.compile_command(self.args.wastecc, SOURCES[workload], program)
            subprocess.run([*command, f"-DBENCH_SCALE={scale}"], check=True)
        return program

    def best(self, workload: str, *ways: str) -> list[Run]:
        """Takes the ways in turn, so that a slow spell of the machine hits them all."""
        program = self.program(workload)
        rounds = [[run_once(program, way) for way in ways] for _ in range(self.args.rounds)]
        if len({run.checksum for runs in rounds for run in runs}) != 1:
            sys.exit(f"{workload} gives different checksums with {ways}")
        return [min(runs) for runs in zip(*rounds)]

    def checks(self) -> None:
        def row(workload: str) -> list[float]:
            none, default = self.best(workload, "--check=none", "")
            every = run_once(self.program(workload), "--check=all")
            if every.checksum != default.checksum:
                sys.exit(f"{workload} gives another checksum with --check=all")
            return [
                default.ms / none.ms, every.ms / default.ms, default.device_bytes / MB,
                default.extra_bytes / MB, every.extra_bytes / MB,
            ]

        columns = ["default/none", "all/default", "device MB", "extra MB", "extra MB, all"]
        print_table(columns, WORKLOADS, row, ratios=2)

    def workers(self) -> None:
        def row(workload: str) -> list[float]:
            one, two = self.best(workload, "--workers=1", "--workers=2")
            checked = [run_once(self.program(workload), f"--check=all --workers={n}") for n in "12"]
            return [one.ms / two.ms, checked[0].ms / checked[1].ms]

        print_table(["1 worker/2", "with all"], COMPUTE_BOUND, row, ratios=2)

    def size(self) -> None:
        def row(workload: str) -> list[float]:
            return [run_once(self.program(workload, 10), "").ms / self.best(workload, "")[0].ms]

        print_table(["10x size/1x"], SCALABLE, row)

    def start(self) -> None:
        source, program = self.folder / "empty.cu", self.folder / "empty"
        source.write_text(EMPTY_PROGRAM)
        subprocess.run(self.compile_command(self.args.wastecc, source, program), check=True)
        best = min(seconds_of([str(program)]) for _ in range(20))
        print(f"\na program with one empty launch: {best * 1000:.1f} ms")

    def compile_seconds(self, compiler: str, source: Path) -> float:
        command = self.compile_command(compiler, source, self.folder / "out.o")
        architecture = [] if "-gencode" in command else ["-arch=sm_90"]
        return cpu_seconds_of([*command, "-std=c++17", *architecture, "-w", "-c"])

    def compile(self) -> None:
        if not self.args.nvcc:
            print("\ncompile times are skipped without --nvcc")
            return
        (self.folder / "thrust_sort.cu").write_text(THRUST_SORT)

        def row(name: str) -> list[float]:
            source = SOURCES.get(name, self.folder / f"{name}.cu")
            ours, theirs = (
                self.compile_seconds(compiler, source)
                for compiler in (self.args.wastecc, self.args.nvcc)
            )
            return [ours / theirs, ours, theirs]

        print_table(["wastecc/nvcc", "wastecc s", "nvcc s"], [*WORKLOADS, "thrust_sort"], row)

    def family_source(self, name: str, size: int) -> Path:
        source = self.folder / f"{name}-{size}.cu"
        source.write_text(FAMILIES[name].source(size))
        return source

    def growth(self) -> None:
        def row(name: str) -> list[float]:
            family = FAMILIES[name]
            source = self.family_source(name, family.size)
            ours = self.compile_seconds(self.args.wastecc, source)
            larger = self.family_source(name, family.larger_size())
            growth = self.compile_seconds(self.args.wastecc, larger) / ours
            if not self.args.nvcc:
                return [growth, ours]
            theirs = self.compile_seconds(self.args.nvcc, source)
            return [growth, ours / theirs, ours, theirs]

        columns = ["4x size/1x", "wastecc s"]
        if self.args.nvcc:
            columns = ["4x size/1x", "wastecc/nvcc", "wastecc s", "nvcc s"]
        print_table(columns, self.args.family or list(FAMILIES), row, ratios=len(columns) // 2)

    def first_check(self) -> None:
        def seconds(count: int) -> float:
            program = self.folder / f"kernels-{count}"
            source = self.family_source("kernels", count)
            subprocess.run(self.compile_command(self.args.wastecc, source, program), check=True)
            options = f"WASTE_OPTIONS=--check=all --cache-dir={shlex.quote(f'{program}.cache')}"
            return cpu_seconds_of(["env", options, str(program)])

        few, many = seconds(30), seconds(300)
        print(f"\nfirst run under --check=all: {few:.2f} s for 30 kernels, {many:.2f} s for 300")


def print_table(
    columns: list[str], names: list[str], row_of: Callable[[str], list[float]], ratios: int = 1
) -> None:
    """The first columns are ratios, and get a geometric mean."""

    def print_row(name: str, cells: list[float]) -> None:
        print(f"{name:<16}" + "".join(f"{cell:15.2f}" for cell in cells), flush=True)

    print("\n" + " " * 16 + "".join(f"{column:>15}" for column in columns))
    rows = []
    for name in names:
        rows.append(row_of(name))
        print_row(name, rows[-1])
    print_row("geomean", [geometric_mean(row[index] for row in rows) for index in range(ratios)])


def main() -> None:
    parts = ["checks", "workers", "size", "start", "compile", "growth", "first-check"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=parts, help="a part to run")
    parser.add_argument("--family", action="append", choices=FAMILIES, help="one to grow")
    parser.add_argument("--wastecc", default="wastecc", metavar="PATH")
    parser.add_argument("--nvcc", metavar="PATH", help="NVIDIA's compiler, for the compile times")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each program")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="costs-") as folder:
        bench = Bench(args, Path(folder))
        for part in args.only or parts:
            getattr(bench, part.replace("-", "_"))()


if __name__ == "__main__":
    main()
