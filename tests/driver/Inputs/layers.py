"""Holds the includes of a tree to the order of the folders in its docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path


def order_of(root: Path, top: str) -> list[str]:
    """A row names a folder in its first cell, and may order that one's folders in its third."""
    table = (root / "docs/architecture.md").read_text().split(f"| In `{top}/`")[1].split("\n\n")[0]
    order: list[str] = []
    for row in table.splitlines()[2:]:
        outer, _, inner = (re.findall(r"`(\w+)`", cell) for cell in (row + "|").split("|")[1:4])
        order += [f"{outer[0]}/{name}" for name in inner] or outer
    return [f"{top}/{folder}/" for folder in order]


def faults(root: Path, top: str) -> Iterator[str]:
    order = order_of(root, top)

    def rank(path: str) -> int:
        return next((at for at, folder in enumerate(order) if path.startswith(folder)), len(order))

    for path in sorted(root.glob(f"{top}/**/*")):
        name = str(path.relative_to(root))
        if path.is_dir():
            if rank(name + "/") == len(order) and not any(f.startswith(name + "/") for f in order):
                yield f"{name} is not in docs/architecture.md"
        elif path.suffix in [".h", ".cpp"]:
            for header in re.findall(f'#include "({top}/.*)"', path.read_text()):
                if rank(header) > rank(name):
                    yield f"{name} includes {header}, which stands above it"


found = [fault for top in ["devrt", "rewriter"] for fault in faults(Path(sys.argv[1]), top)]
print(*found, sep="\n")
sys.exit(1 if found else 0)
