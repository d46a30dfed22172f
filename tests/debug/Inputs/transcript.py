"""Runs the commands in a page's console blocks, and checks that they print the lines shown.

Lines after "(gdb) " are the input of the command before them. "..." stands for any text.
"""

import re
import subprocess
import sys
from pathlib import Path

page = Path(sys.argv[1]).read_text()
blocks = "".join(re.findall(r"^```console\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
steps = re.split(r"^\$ ", blocks, flags=re.MULTILINE)[1:]
assert steps, "the page has no commands"
for step in steps:
    command, *lines = step.splitlines()
    typed = "".join(line[6:] + "\n" for line in lines if line.startswith("(gdb) "))
    output = subprocess.run(["sh", "-c", command], input=typed, text=True, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT).stdout
    shown = [line for line in lines if not line.startswith("(gdb) ")]
    rest = " ".join(output.split())
    assert shown or not rest, f"'{command}' should print nothing, and printed:\n{output}"
    for part in (" ".join(part.split()) for line in shown for part in line.split("...")):
        assert part in rest, f"'{command}' did not print '{part}' in its place in:\n{output}"
        rest = rest.partition(part)[2] if part else rest
