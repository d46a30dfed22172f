#!/usr/bin/env python3
"""Makes generated calls of the math libraries, and compares their answers with a GPU's.

    waste python3 replay.py blas            compare with answers/blas.txt
    waste python3 replay.py blas -r gemv -v show each call of these routines that differs
    python3 replay.py blas --record         on a GPU, write answers/blas.txt

A table has a line for each routine, with its calls' answers between bars. A call that kills the
process or the device there has the answer `!`, and is left out. differences.txt lists the calls
that may differ. Some do only on some processors, since OpenBLAS has kernels for each.
"""

from __future__ import annotations

import argparse
import ctypes
import importlib
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from case import UNSET, Case, DeviceFailed, Operand, Refused, invoke

HERE = Path(__file__).parent
FATAL, MARK = "!", "answer "


class Outcome:
    def __init__(self, library: Any, routine: str, index: int) -> None:
        self.case: Case = library.Calls(routine, index)
        self.status = 0
        try:
            library.SUITE.routines[routine][0](self.case)
        except Refused as refusal:
            self.status = refusal.args[0]
        if invoke("cudaDeviceSynchronize") != 0:
            raise DeviceFailed
        info = self.case.info
        code = info.kind.unpack(info.read())[0] if info else 0
        is_only_info = self.status != 0 or code not in (0, UNSET)
        # Each is an operand, with what it held and what it holds now.
        self.operands: dict[int, tuple[Operand, bytes, bytes]] = {}
        for number, operand in enumerate(self.case.operands):
            if operand is info or not is_only_info:
                self.operands[number] = (operand, operand.initial, operand.read())

    def answer(self) -> str:
        words = [str(self.status)]
        for number, (operand, before, now) in self.operands.items():
            if before != now and operand.specified(now):
                words.append(f"{number}={operand.digest(operand.specified(now))}")
        return " ".join(words)

    def matches(self, answer: str) -> bool:
        status, *words = answer.split()
        digests = {int(word.partition("=")[0]): word.partition("=")[2] for word in words}
        return int(status) == self.status and digests.keys() <= self.operands.keys() and all(
            operand.matches(operand.specified(now),
                            digests.get(number) or operand.digest(operand.specified(before)))
            for number, (operand, before, now) in self.operands.items()
            if before != now or number in digests)

    def details(self) -> str:
        """The calls, and each number that they changed."""
        lines = list(self.case.log)
        for number, (operand, before, now) in self.operands.items():
            pairs = zip(operand.kind.unpack(before), operand.kind.unpack(now))
            changes = [f"{at}:{new:.4g}" for at, (old, new) in enumerate(pairs)
                       if repr(old) != repr(new)]
            if changes:
                lines.append(f"operand {number}: " + " ".join(changes[:64]))
        return "\n    ".join(lines)


def record_from(library: Any, routine: str, first: int) -> None:
    for index in range(first, library.SUITE.routines[routine][1]):
        outcome = Outcome(library, routine, index)
        print(f"\n{routine} {index}: {outcome.details()}\n{MARK}{outcome.answer()}", flush=True)


def record(name: str, routine: str, count: int, is_verbose: bool) -> str:
    """A new process goes on after each call that is fatal."""
    answers: list[str] = []
    while len(answers) < count:
        command = [sys.executable, __file__, name, "-r", routine, "--from", str(len(answers))]
        run = subprocess.run(command, capture_output=True, text=True, timeout=200)
        answers += [line[len(MARK):] for line in run.stdout.splitlines() if line.startswith(MARK)]
        if len(answers) < count:
            print(f"{routine} {len(answers)} is fatal: {run.stderr[-200:]}", file=sys.stderr)
            answers.append(FATAL)
        if is_verbose:
            print(run.stdout)
    return f"{routine} {'|'.join(answers)}\n"


def known_differences(name: str) -> set[tuple[str, int]]:
    rows = [line.split() for line in (HERE / "differences.txt").read_text().splitlines()]
    return {(row[1], int(index)) for row in rows if row[:1] == [name] for index in row[2:]}


def compare(name: str, library: Any, routines: list[str], is_verbose: bool) -> bool:
    lines = (HERE / "answers" / f"{name}.txt").read_text().splitlines()
    table = {line.partition(" ")[0]: line.partition(" ")[2].split("|") for line in lines}
    known, agreed, differed, surprises = known_differences(name), 0, 0, 0
    for routine in routines:
        assert len(table[routine]) == library.SUITE.routines[routine][1], "record it again"
        for index, answer in enumerate(table[routine]):
            if answer == FATAL:
                continue
            outcome = Outcome(library, routine, index)
            agrees = outcome.matches(answer)
            agreed, differed = agreed + agrees, differed + (not agrees)
            if not agrees and (is_verbose or (routine, index) not in known):
                surprises += (routine, index) not in known
                print(f"{routine} {index}: the GPU gave [{answer}], and we [{outcome.answer()}]"
                      + ("\n    " + outcome.details() if is_verbose else ""), flush=True)
    ctypes.CDLL(None).fflush(None)  # cuBLAS prints too.
    print(f"{name}: {agreed} calls agree, {differed} differ, {surprises} surprises", flush=True)
    return agreed > 0 and surprises == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("library", choices="blas lt solver sparse fft rand dnn".split())
    parser.add_argument("-r", "--routines", default="", help="a regular expression")
    parser.add_argument("-v", "--verbose", action="store_true")
    parser.add_argument("--record", action="store_true")
    parser.add_argument("--from", dest="first", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    library = importlib.import_module(options.library)
    routines = library.SUITE.routines
    if options.first is not None:
        record_from(library, options.routines, options.first)
    elif options.record:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            lines = pool.map(lambda r: record(options.library, r, routines[r][1], options.verbose),
                             routines)
        (HERE / "answers" / f"{options.library}.txt").write_text("".join(lines))
    else:
        chosen = [routine for routine in routines if re.search(options.routines, routine)]
        sys.exit(not compare(options.library, library, chosen, options.verbose))


if __name__ == "__main__":
    main()
