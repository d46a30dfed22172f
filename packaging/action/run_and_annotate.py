#!/usr/bin/env python3
"""The action's second step: runs the commands, and turns their programs' reports into annotations.

Reports, unlike output, also come from the programs that a test runner keeps quiet.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

WORKSPACE = Path(os.environ["GITHUB_WORKSPACE"]).resolve()


def escaped(text: object, special: str = "") -> str:
    return "".join(f"%{ord(each):02X}" if each in "%\r\n" + special else each for each in str(text))


def place_of(item: dict[str, Any]) -> dict[str, object]:
    """Empty unless the item has a line in the repository."""
    place = item["location"]
    path = Path(place["file"]).resolve() if place else Path()
    if WORKSPACE not in path.parents:
        return {}
    return {"file": path.relative_to(WORKSPACE), "line": place["line"], "col": place["column"] or 1}


def describe(note: dict[str, Any]) -> str:
    place = place_of(note) or note["location"]
    return (f"{place['file']}:{place['line']}: " if place else "") + str(note["message"])


def annotate(findings: list[dict[str, Any]]) -> None:
    """Several tests may draw the same finding."""
    shown = set()
    for finding in findings:
        place = max(map(place_of, [finding, *finding["notes"]]), key=bool)
        properties: dict[str, object] = {**place, "title": f"wastecc: {finding['kind']}"}
        head = f"::{finding['severity']} " + ",".join(
            f"{name}={escaped(value, ':,')}" for name, value in properties.items())
        lines = [finding["message"], finding["label"], *map(describe, finding["notes"])]
        identity = head if place else head + finding["message"]
        if identity not in shown:
            shown.add(identity)
            print(head + "::" + escaped("\n".join(filter(None, lines))))


def main() -> int:
    with tempfile.TemporaryDirectory(prefix="wastecc-") as folder:
        options = [os.environ.get("WASTE_OPTIONS", ""), os.environ.get("INPUT_OPTIONS", ""),
                   shlex.quote(f"--report={folder}/%p.json")]
        # The input is a script, which is run as a workflow's own `run` is.
        done = subprocess.run(["bash", "-e", "-o", "pipefail", "-c", os.environ["INPUT_RUN"]],
                              env={**os.environ, "WASTE_OPTIONS": " ".join(options)})
        annotate([finding for report in sorted(Path(folder).glob("*.json"))
                  for finding in json.loads(report.read_bytes())["findings"]])
    return done.returncode


if __name__ == "__main__":
    sys.exit(main())
