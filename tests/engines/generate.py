#!/usr/bin/env python3
"""Writes a CUDA program of random kernels, which prints a hash of what each computes.

Every engine and a GPU must print the same. Inputs/harness.h tells how to build it for PTX.
"""

import argparse
import random
from pathlib import Path

from kernels import KernelWriter
from protocols import ProtocolWriter

# Long kernels take most of the time to compile, so the seeds from here on make short ones.
FIRST_SHORT_SEED = 10001
SHORT_LENGTH = 1511
# From here on, threads wait for each other.
FIRST_PROTOCOL_SEED = 100001


def write_kernel(seed: int) -> tuple[str, str]:
    """Returns the kernel, and the statement that runs it."""
    chance = random.Random(seed)
    while True:
        writer = ProtocolWriter(chance) if seed >= FIRST_PROTOCOL_SEED else KernelWriter(chance)
        text = writer.kernel(f"k{seed}")
        if not FIRST_SHORT_SEED <= seed < FIRST_PROTOCOL_SEED or len(text) <= SHORT_LENGTH:
            break
    blocks, size = chance.randint(1, 4), chance.randrange(600)
    return text, f"RUN(k{seed}, {blocks}, dim3{writer.block}, {size});"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1, help="of the first kernel")
    parser.add_argument("--count", type=int, default=20, help="kernels to write")
    options = parser.parse_args()
    kernels, launches = zip(*map(write_kernel, range(options.seed, options.seed + options.count)))
    print((Path(__file__).parent / "Inputs" / "harness.h").read_text())
    print("#ifndef PTX_FILE", *kernels, "#endif", sep="\n")
    print("#ifndef ONLY_KERNELS", "int main() {", *launches, "}", "#endif", sep="\n")


if __name__ == "__main__":
    main()
