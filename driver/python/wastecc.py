"""The `%%cuda` cell magic, which `%load_ext wastecc` adds to IPython and Jupyter."""

import html
import importlib
import shlex
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import IO, Any, List, Union

Command = List[Union[str, Path]]


class CellFailed(Exception):
    def _render_traceback_(self) -> List[str]:
        """IPython shows this in place of our own frames."""
        return [str(self)]


def toolkit() -> Path:
    """The toolkit's folder. This module lies within it, or in the prefix that a wheel gave both."""
    for prefix in Path(__file__).resolve().parents:
        for folder in [prefix / "libexec/wastecc", prefix]:
            if (folder / "bin/wastecc-doctor").exists():
                return folder
    raise FileNotFoundError(f"no toolkit lies around {__file__}; install wastecc again")


def show_output(command: Command, folder: str) -> int:
    """Runs the command, and passes on what it prints as it comes, without the scratch folder."""
    def relay(source: IO[str], sink: IO[str]) -> None:
        for line in source:
            print(line.replace(folder + "/", ""), end="", file=sink)

    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, encoding="utf-8", errors="replace") as child:
        assert child.stdout and child.stderr
        errors = threading.Thread(target=relay, args=(child.stderr, sys.stderr))
        errors.start()
        try:
            relay(child.stdout, sys.stdout)
            child.wait()
        finally:
            child.kill()
            errors.join()
    return child.returncode


def show_page(page: Path) -> None:
    text = html.escape(page.read_text(encoding="utf-8", errors="replace"))
    frame = (f'<iframe sandbox="allow-scripts" title="CUDA profile" srcdoc="{text}" '
             'style="width: 100%; height: 44em; border: 0"></iframe>')
    importlib.import_module("IPython.display").display({"text/html": frame}, raw=True)


def cuda(line: str, cell: str) -> None:
    """%%cuda [OPTION...] [-- ARGUMENT...] compiles the cell as a CUDA program, and runs it.

    An option with two dashes, such as --check=all, is waste's. The other words, such as -lcublas or
    helper.cu, are the compiler's. --profile also shows the profile's page.
    """
    words = shlex.split(line)
    end = words.index("--") if "--" in words else len(words)
    for_launcher = [word for word in words[:end] if word.startswith("--")]
    for_compiler = [word for word in words[:end] if not word.startswith("--")]
    programs = toolkit() / "bin"
    with tempfile.TemporaryDirectory(prefix="wastecc-") as folder:
        source, program, page = (Path(folder) / name for name in ["cell.cu", "cell", "page.html"])
        # The magic is the cell's first line.
        source.write_text("\n" + cell, encoding="utf-8")
        if show_output([programs / "wastecc", "-I.", source, *for_compiler, "-o", program], folder):
            raise CellFailed("the cell does not compile")
        if "--profile" in for_launcher:
            for_launcher.append(f"--profile={page}")
        status = show_output([programs / "waste", *for_launcher, program, *words[end + 1:]], folder)
        if page.exists():
            show_page(page)
    if status != 0:
        raise CellFailed(f"the program was ended by signal {-status}" if status < 0 else
                         f"the program exited with status {status}")


def load_ipython_extension(shell: Any) -> None:
    shell.register_magic_function(cuda, "cell")
