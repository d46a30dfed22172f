"""Launches a kernel until its compile has begun, then forks, and exits from the thread named."""

import ctypes
import os
import sys
import threading
from pathlib import Path

from nvcc_host import PTX, Dim3, Program, container, entry  # type: ignore[import]

STEP = "ld.volatile.global.u32 x, [p]; mad.lo.u32 x, x, x, 1; st.volatile.global.u32 [p+4], x;"
TEXT = """.version 8.0 .target sm_75 .address_size 64
.visible .entry wide(.param .u64 data) { .reg .b32 x; .reg .b64 p; ld.param.u64 p, [data]; %s }
""" % (STEP * 100)

program = Program("libcudart.so.13", [container(entry(PTX, 90, TEXT.encode()))], ["wide"])
while "libLLVM" not in Path("/proc/self/maps").read_text():
    assert program.launch("wide", Dim3(16, 1, 1), 32, bytes(8))[0] == "cudaSuccess"
leave = ctypes.CDLL(None).exit
if os.fork() == 0:
    leave(0)
assert os.wait()[1] == 0
if sys.argv[1] == "other":
    threading.Thread(target=leave, args=(0,)).start()
    threading.Event().wait()
