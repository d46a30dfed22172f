#!/usr/bin/env python3
"""anchor.py NM LIBRARY OUTPUT writes C that defines each function which a program may link from it.

cmake/LinkNames.cmake says what for.
"""

import subprocess
import sys
from pathlib import Path

nm, library, output = sys.argv[1:]
listed = subprocess.check_output([nm, "--dynamic", "--defined-only", library], text=True)
functions = {name.partition("@")[0] for _, kind, name in map(str.split, listed.splitlines())
             if kind in "Ti" or (kind == "W" and not name.startswith("_Z"))}
# A debugger must find each of its hooks only once. These three are for others to define.
names = sorted(name for name in functions - {"_init", "_fini", "ompt_start_tool"}
               if not name.startswith("__wasteDebug"))
# As aliases, thousands take no time to compile. Only dlsym(RTLD_NEXT) can reach one, as when OpenMP
# asks whether a later library knows of devices.
Path(output).write_text("static long none(void) { return 0; }\n" + "".join(
    f'long {name}(void) __attribute__((alias("none")));\n' for name in names))
