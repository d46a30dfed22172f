"""Runs each file as a cell in a Jupyter kernel, and prints what a notebook would get."""

import importlib
import re
import sys
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

manager, client = importlib.import_module("jupyter_client.manager").start_new_kernel()


class Tags(HTMLParser):
    def handle_starttag(self, tag: str, attrs: Any) -> None:
        kernels = set(re.findall(r"__global__ void (\w+)", dict(attrs).get("srcdoc", "")))
        print(f"html: {tag}, with a page that names", *kernels)


def show(message: Any) -> None:
    kind, content = message["msg_type"], message["content"]
    if kind == "stream":
        for line in content["text"].splitlines():
            print(f"{content['name']}: {line}")
        if "interrupt me" in content["text"]:
            manager.interrupt_kernel()
    elif kind == "error":
        print("error:", content["traceback"][-1])
    elif kind == "display_data":
        Tags().feed(content["data"]["text/html"])


try:
    for name in sys.argv[1:]:
        cell = re.sub(r"// CHECK.*\n", "", Path(name).read_text(encoding="utf-8"))
        reply = client.execute_interactive(cell, output_hook=show, stop_on_error=False, timeout=100)
        print("status:", reply["content"]["status"])
finally:
    manager.shutdown_kernel(now=True)
