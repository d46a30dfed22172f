"""Does what the host code that nvcc generates does, for PTX files: registers them and launches.

Each kernel takes a buffer of 64 integers, which is printed up to its last that is not 0.
"""

import argparse
import ctypes
import struct
import sys
from pathlib import Path
from typing import Any

PTX, MACHINE_CODE = 1, 2
ONE_CHIP = 0x100000
COMPRESSION_FLAGS = {"none": 0, "lz4": 0x2000, "zstd": 0x8000}


class Dim3(ctypes.Structure):
    _fields_ = [("x", ctypes.c_uint), ("y", ctypes.c_uint), ("z", ctypes.c_uint)]


def compress(text: bytes, method: str) -> bytes:
    room = ctypes.create_string_buffer(2 * len(text) + 100)
    if method == "lz4":
        size = ctypes.CDLL("liblz4.so.1").LZ4_compress_default(text, room, len(text), len(room))
    else:
        size = ctypes.CDLL("libzstd.so.1").ZSTD_compress(room, len(room), text, len(text), 3)
    return room.raw[:size]


def entry(kind: int, architecture: int, text: bytes, method: str = "none",
          flags: int = 0) -> bytes:
    text += b"\0"
    payload = text if method == "none" else compress(text, method)
    padded = payload + bytes(-len(payload) % 8)
    return struct.pack("<HHIQIIHHIIIQQQ", kind, 0x101, 64, len(padded), len(payload), 0, 0, 9,
                       architecture, 0, 0, 0x11 | COMPRESSION_FLAGS[method] | flags, 0,
                       len(text)) + padded


def container(entries: bytes) -> bytes:
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(entries)) + entries


class Program:
    """Several containers are registered as after a device link."""

    def __init__(self, runtime: str, containers: list[bytes], kernels: list[str]):
        self.cuda: Any = ctypes.CDLL(runtime)
        self.cuda.cudaGetErrorName.restype = ctypes.c_char_p
        self.containers = [container(entry(MACHINE_CODE, 90, b"")), *containers]
        self.list = (ctypes.c_char_p * (len(containers) + 1))(*containers, None)
        self.wrapper = (ctypes.c_char_p * 3)(
            0x466243B1 | 2 << 32, self.containers[0], ctypes.addressof(self.list))
        self.stubs = {name: ctypes.create_string_buffer(name.encode()) for name in kernels}

        self.register(self.wrapper, list(self.stubs.values()))

    def register(self, wrapper: Any, stubs: list[Any]) -> None:
        register = self.cuda["__cudaRegisterFatBinary"]
        register.restype = ctypes.c_void_p
        handle = ctypes.c_void_p(register(wrapper))
        for stub in stubs:
            self.cuda["__cudaRegisterFunction"](handle, stub, stub, stub)
        self.cuda["__cudaRegisterFatBinaryEnd"](handle)

    def launch(self, name: str, grid: Dim3, threads: int, data: bytes) -> tuple[str, bytes]:
        memory, size = ctypes.c_void_p(), ctypes.c_size_t(len(data))
        self.cuda.cudaMalloc(ctypes.byref(memory), size)
        self.cuda.cudaMemcpy(memory, data, size, 1)
        arguments = (ctypes.c_void_p * 1)(ctypes.addressof(memory))
        error = self.cuda["__cudaLaunchKernel"](
            self.stubs[name], grid, Dim3(threads, 1, 1), arguments, ctypes.c_size_t(256), None)
        result = ctypes.create_string_buffer(len(data))
        error = error or self.cuda.cudaMemcpy(result, memory, size, 2)
        self.cuda.cudaFree(memory)
        return self.cuda.cudaGetErrorName(error).decode(), result.raw


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compress", choices=COMPRESSION_FLAGS, default="none")
    parser.add_argument("--machine-code", action="store_true", help="leave the PTX out")
    parser.add_argument("--unreadable-twin", action="store_true",
                        help="also register the kernels from memory that cannot be read")
    parser.add_argument("--for-90a", type=Path, help="more PTX for each container")
    parser.add_argument("--save", type=Path, help="write the first container here")
    parser.add_argument("items", nargs="+", help="FILE.ptx, or KERNEL,BLOCKS,THREADS")
    args = parser.parse_args()
    files = [Path(item) for item in args.items if item.endswith(".ptx")]
    launches = [item.split(",") for item in args.items if not item.endswith(".ptx")]

    containers = []
    for path in files:
        entries = entry(MACHINE_CODE, 80, b"")
        if not args.machine_code:
            entries += entry(PTX, 120, b"not chosen")
            entries += entry(PTX, 90, path.read_bytes(), args.compress)
        if args.for_90a:
            entries += entry(PTX, 90, args.for_90a.read_bytes(), flags=ONE_CHIP)
        containers.append(container(entries))
    if args.save:
        args.save.write_bytes(containers[0])
    program = Program("libcudart.so.13", containers, [name for name, _, _ in launches])
    if args.unreadable_twin:
        program.register(ctypes.c_void_p(8), list(program.stubs.values()))
    for name, blocks, threads in launches:
        error, data = program.launch(name, Dim3(int(blocks), 1, 1), int(threads), bytes(256))
        numbers = list(struct.unpack("<64i", data))
        while numbers and numbers[-1] == 0:
            numbers.pop()
        print(f"{name}: {error}", *numbers)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
