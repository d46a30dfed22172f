#!/usr/bin/env python3
"""anchor.py NM LIBRARY OUTPUT writes C that defines each function which a program may link from it.

cmake/LinkNames.cmake says what for. The definitions are never called.
"""

import subprocess
import sys
from pathlib import Path

nm, library, output = sys.argv[1:]
listed = subprocess.check_output([nm, "--dynamic", "--defined-only", library], text=True)
functions = [name for _, kind, name in map(str.split, listed.splitlines())
             if kind == "T" or (kind == "W" and not name.startswith("_Z"))]
# A debugger must find each of its hooks only once.
names = [name for name in functions if not name.startswith("__wasteDebug")]
Path(output).write_text("".join(f"void {name}(void) {{}}\n" for name in names))
