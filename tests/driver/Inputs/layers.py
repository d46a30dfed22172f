"""Holds the includes of a tree to the order of the folders in its docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path


def faults(root: Path, top: str) -> Iterator[str]:
    table = (root / "docs/architecture.md").read_text().split(f"| In `{top}/`")[1].split("\n\n")[0]
    order = re.findall(r"`(\w+)`", "".join(re.findall(r"^\|[^|]*", table, re.MULTILINE)))
    for folder in sorted(path for path in root.glob(f"{top}/*") if path.is_dir()):
        if folder.name not in order:
            yield f"{top}/{folder.name} is not in docs/architecture.md"
            continue
        allowed = order[:order.index(folder.name) + 1]
        for source in sorted([*folder.rglob("*.h"), *folder.rglob("*.cpp")]):
            for header in re.findall(f'#include "{top}/(.*)"', source.read_text()):
                if header.split("/")[0] not in allowed:
                    name = source.relative_to(root)
                    yield f"{name} includes {top}/{header}, which stands above it"


found = [fault for top in ["devrt", "rewriter"] for fault in faults(Path(sys.argv[1]), top)]
print(*found, sep="\n")
sys.exit(1 if found else 0)
