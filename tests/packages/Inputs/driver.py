"""As little of a GPU package as the tests need. The kernel `fill` takes one pointer."""

import ctypes
import sys
from pathlib import Path

cuda = ctypes.CDLL("libcuda.so.1")


def start() -> None:
    context = ctypes.c_void_p()
    assert cuda.cuInit(0) == cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
    assert cuda.cuCtxSetCurrent(context) == 0


def load(image: bytes) -> ctypes.c_void_p:
    start()
    module, kernel = ctypes.c_void_p(), ctypes.c_void_p()
    assert cuda.cuModuleLoadData(ctypes.byref(module), image) == 0
    assert cuda.cuModuleGetFunction(ctypes.byref(kernel), module, b"fill") == 0
    return kernel


def allocate(size: int) -> ctypes.c_void_p:
    pointer = ctypes.c_void_p()
    assert cuda.cuMemAlloc_v2(ctypes.byref(pointer), ctypes.c_size_t(size)) == 0
    return pointer


def launch(kernel: ctypes.c_void_p, threads: int, pointer: ctypes.c_void_p) -> None:
    arguments = (ctypes.c_void_p * 1)(ctypes.addressof(pointer))
    assert cuda.cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, None, arguments, None) == 0


if __name__ == "__main__":
    launch(load(Path(sys.argv[1]).read_bytes()), 5, allocate(16))
