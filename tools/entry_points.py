#!/usr/bin/env python3
"""Writes the exported functions of the runtime API, from their declarations.

The library's own definition of each function is renamed, and a wrapper takes the public name.
devrt/api/runtime/EntryPoint.h says what the wrappers add.
"""

import argparse
import re
from dataclasses import dataclass
from pathlib import Path

DEFINITION_PREFIX = "__wasteDefinitionOf_"
NOTICE = "// Made by tools/entry_points.py."
# Every program calls cudaPeekAtLastError as it starts, before it can set CUDA_VISIBLE_DEVICES.
NEED_NO_DEVICE = {"cudaPeekAtLastError", "cudaDriverGetVersion", "cudaRuntimeGetVersion"}

DECLARATION = re.compile(
    r"\bcudaError_t\s+((?:cuda|__waste)\w+)\s*\(([^;{}]*?)\)\s*(?:__asm__\s*\(([^;]*)\)\s*)?;"
)
ENUM = re.compile(r"\benum\s+(cuda\w+)\s*\{([^}]*)\}")


@dataclass(frozen=True)
class Function:
    name: str
    parameters: list[str]
    per_thread_name: str  # Empty if the default stream means nothing to it.

    @property
    def public_name(self) -> str:
        return self.name.replace("__waste", "cuda", 1)

    @property
    def arguments(self) -> list[str]:
        return [re.findall(r"\w+", parameter.split("[")[0])[-1] for parameter in self.parameters]


def read_functions(text: str) -> list[Function]:
    functions = {}
    for name, parameters, label in DECLARATION.findall(text):
        listed = [" ".join(parameter.split()) for parameter in parameters.split(",")]
        per_thread_name = "".join(re.findall(r"\w+", label))
        functions[name] = Function(name, [p for p in listed if p not in ("", "void")],
                                   per_thread_name)
    return list(functions.values())


def enum_printers(text: str, functions: list[Function]) -> str:
    used = {word for f in functions for word in re.findall(r"\w+", " ".join(f.parameters))}
    code = ""
    for name, body in ENUM.findall(text):
        if name in used:
            code += f"template <> const char *waste::api::enumeratorName(enum {name} Value) {{\n"
            for enumerator in re.findall(r"(?:^|,)\s*(\w+)", body):
                code += f'  if (Value == {enumerator}) return "{enumerator}";\n'
            code += "  return nullptr;\n}\n"
    return code


def wrapper(function: Function) -> str:
    definition = DEFINITION_PREFIX + function.name
    parameters = ", ".join(function.parameters)
    arguments = ", ".join(function.arguments)
    shown = ", ".join(f'{{"{name}", {name}}}' for name in function.arguments)
    can_run = definition
    if function.name not in NEED_NO_DEVICE:
        can_run += " && checkVisibleDevices() == cudaSuccess"
    code = f"""
extern "C" [[gnu::weak, gnu::visibility("hidden")]] cudaError_t {definition}({parameters});
WASTE_EXPORT cudaError_t {function.name}({parameters}) {{
  if (!IsWatchingCalls && {can_run})
    return {definition}({arguments});
  WatchedCall Watched("{function.public_name}");
  return Watched.finish({can_run} ? {definition}({arguments}) : Watched.refuse(), {{{shown}}});
}}
"""
    if function.per_thread_name:
        code += f"""WASTE_EXPORT cudaError_t {function.per_thread_name}({parameters}) {{
  const PerThreadScope Scope;
  return {function.name}({arguments});
}}
"""
    return code


def write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("declarations", type=Path, help="Exported.h, preprocessed as C")
    parser.add_argument("folder", type=Path, help="for EntryNames.h and EntryPoints.cpp")
    args = parser.parse_args()
    text = args.declarations.read_text()
    functions = read_functions(text)

    renames = [f"#pragma redefine_extname {f.name} {DEFINITION_PREFIX}{f.name}" for f in functions]
    write_if_changed(args.folder / "EntryNames.h",
                     "\n".join([NOTICE, "#pragma once", *renames, ""]))
    head = [NOTICE, '#include "devrt/api/runtime/EntryPoint.h"',
            '#include "devrt/api/runtime/Exported.h"',
            "using namespace waste::api;", enum_printers(text, functions)]
    write_if_changed(args.folder / "EntryPoints.cpp",
                     "\n".join(head) + "".join(map(wrapper, functions)))


if __name__ == "__main__":
    main()
