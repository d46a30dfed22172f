#!/usr/bin/env python3
"""Compares --check=race with a plain checker on random kernels.

The two agree if every race that is reported is one, between those very threads, and of any two
lines that race, one gets a report. Where no threads wait for each other, the text of the reports
must also be the same for any number of workers.
"""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any, Iterator

from generate import Kernel
from model import Thread

WAYS = {
    "interpreter": ["--engine=interpreter", "--workers=1"],
    "shuffled": ["--engine=interpreter", "--seed=3"],
    "compiled": ["--engine=jit", "--workers=1"],
    "workers": ["--engine=jit", "--workers=3"],
    "fibers": ["--engine=fibers"],
    "scalar": ["--engine=scalar"],
}
KERNELS_PER_FILE = 100

Side = tuple[int, Thread]
Finding = dict[str, Any]


def side_of(text: str, location: dict[str, Any]) -> Side:
    found = re.search(r"thread \((\d+),0,0\) of block \((\d+),0,0\)", text)
    assert found, text
    return location["line"], Thread(int(found[2]), int(found[1]))


def disagreements(kernel: Kernel, findings: list[Finding]) -> Iterator[str]:
    races = {frozenset((each.line, each.thread) for each in pair) for pair in kernel.model.races}
    for each in findings:
        other = each["notes"][0]
        pair = (side_of(each["label"], each["location"]),
                side_of(other["message"], other["location"]))
        if frozenset(pair) not in races:
            yield f"no race: {pair}"
    reported = {each["location"]["line"] for each in findings}
    for lines in {frozenset(line for line, _ in pair) for pair in races}:
        if not lines & reported:
            yield f"missed: lines {sorted(lines)}"


def run(options: argparse.Namespace, way: str, kernels: list[Kernel]) -> dict[str, list[Finding]]:
    report = options.folder / "report.json"
    ended = subprocess.run(
        [options.toolkit / "bin/waste", "--check=race", "--error-exitcode=0", f"--report={report}",
         *WAYS[way], options.folder / "launch", options.folder / "kernels.ptx"],
        input="".join(f"{each.name} {each.blocks} {each.threads}\n" for each in kernels),
        text=True, stderr=subprocess.PIPE, timeout=600, check=False)
    if ended.returncode != 0:
        sys.exit(f"{way}: status {ended.returncode}\n{ended.stderr[-2000:]}")
    findings: dict[str, list[Finding]] = {each.name: [] for each in kernels}
    for each in json.loads(report.read_text())["findings"]:
        findings[Path(each["location"]["file"]).stem].append(each)
    return findings


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--toolkit", type=Path, default=Path(__file__).parents[3] / "build")
    parser.add_argument("--folder", type=Path, required=True, help="for the files that it makes")
    parser.add_argument("--seed", type=int, default=1, help="of the first kernel")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--way", action="append", choices=WAYS, help="all, unless some are named")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    subprocess.run([options.toolkit / "bin/wastecc", Path(__file__).with_name("launch.cu"),
                    "-lcuda", "-o", options.folder / "launch"], check=True)

    problems = racy = 0
    end = options.seed + options.count
    for first in range(options.seed, end, KERNELS_PER_FILE):
        kernels = [Kernel(seed) for seed in range(first, min(first + KERNELS_PER_FILE, end))]
        racy += sum(bool(each.model.races) for each in kernels)
        (options.folder / "kernels.ptx").write_text(
            ".version 8.0\n.target sm_90\n.address_size 64\n"
            + "".join(each.text() for each in kernels))
        found = {way: run(options, way, kernels) for way in options.way or WAYS}
        for kernel in kernels:
            texts = [f"{way}: {text}" for way in found
                     for text in disagreements(kernel, found[way][kernel.name])]
            if {"compiled", "workers"} <= found.keys() and not kernel.waits:
                one, many = ([(each["location"], each["label"], each["notes"][0])
                              for each in found[way][kernel.name] if each["severity"] == "error"]
                             for way in ("compiled", "workers"))
                texts += ["the reports depend on the workers"] * (one != many)
            problems += bool(texts)
            for text in texts:
                print(f"{kernel.name}: {text}", flush=True)
    print(f"{options.count} kernels, {racy} with races, {problems} judged wrongly")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
