#!/usr/bin/env python3
"""Prints docs/api-coverage.md from a build: which declared functions have an implementation."""

import argparse
import re
from pathlib import Path

from entry_points import read_runtime

HEAD = """\
# Coverage of the runtime API

Every function of CUDA 13's `cuda_runtime_api.h` is declared and exported, and so are those for
OpenGL and many that CUDA has dropped. The EGL and VDPAU headers are absent. One that is not
supported says so once on standard error, and returns `cudaErrorNotSupported`.

`tools/api_coverage.py build` prints this page.
"""

# A function belongs to the first subject whose pattern is in its name.
SUBJECTS = {
    "Graphics and external resources": "Graphics|cudaGL|External|NvSci|RDMA",
    "Graphs": "Graph|UserObject|Capture",
    "Other processes": "Ipc",
    "Libraries and the driver": "Library|DriverEntry|ExportTable|Logs|GetKernel|BySymbol",
    "Pools": "Pool|MallocAsync|FreeAsync",
    "Copies and fills": "Memcpy|Memset",
    "Arrays, textures and surfaces": "Array|Texture|Surface|Channel",
    "Memory": "Malloc|Free|cudaHost|cudaMem|MemAsync|Pointer|Symbol",
    "Streams and events": "cudaStream|cudaEvent|HostFunc",
    "Kernels": "Launch|cudaFunc|Kernel|Occupancy",
    "Devices and errors": "",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    build = parser.parse_args().build
    functions = read_runtime((build / "devrt" / "generated" / "runtime.i").read_text())
    works = {function.public_name: bool(function.implementation) for function in functions}

    def subject_of(name: str) -> str:
        return next(subject for subject, pattern in SUBJECTS.items() if re.search(pattern, name))

    print(HEAD)
    print("| Subject | Implemented | Not supported |\n| --- | --- | --- |")
    for subject in reversed(SUBJECTS):
        names = sorted(name for name in works if subject_of(name) == subject)
        cells = [", ".join(f"`{name}`" for name in names if works[name] == wanted)
                 for wanted in (True, False)]
        print(f"| {subject} | {cells[0]} | {cells[1]} |")


if __name__ == "__main__":
    main()
