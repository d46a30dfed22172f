#!/usr/bin/env python3
"""Writes the exported functions of the runtime and driver APIs.

Each API has its declarations, devrt/api/*/Exported.h, and a table, Functions.txt, whose rows are

    symbol  needs  implementation  [until VERSION | verbatim]

needs           nothing, driver or context; see api::Needs.
implementation  A function, or "-" to fail by name.
until           The CUDA version that replaced this form, for cuGetProcAddress.
verbatim        The result is an answer, and no failure of the call.

An exported function has its declared parameters. It asks its API whether the call may go ahead,
calls the implementation, and traces the call. If its declaration has an assembler label, that names
a second form, for code compiled with `--default-stream per-thread`.
"""

import argparse
import re
from dataclasses import dataclass, replace
from pathlib import Path

APIS = Path(__file__).resolve().parent.parent / "devrt" / "api"
NOTICE = "// Made by tools/entry_points.py.\n"
OLDER_PREFIX = "older_"  # Declares a form whose name the headers give to a newer one.

DECLARATION = r"\b{}\s+(\w+)\s*\(([^;{{}}]*?)\)\s*(?:__asm__\s*\(([^;]*)\)\s*)?;"
ENUM = re.compile(r"\benum\s+(cuda\w+)\s*\{([^}]*)\}")


@dataclass(frozen=True)
class Function:
    name: str
    parameters: tuple[str, ...] = ()
    per_thread_suffix: str = ""  # Empty if the default stream means nothing to it.
    needs: str = "driver"
    implementation: str = ""  # Empty if it fails by name.
    replaced_in: int = 0
    is_verbatim: bool = False

    @property
    def public_name(self) -> str:
        return self.name.replace("__waste", "cuda", 1)

    @property
    def is_withdrawn(self) -> bool:
        return self.replaced_in != 0 and not self.implementation

    @property
    def arguments(self) -> list[str]:
        return [re.findall(r"\w+", parameter.split("[")[0])[-1] for parameter in self.parameters]


def unversioned(name: str) -> str:
    return re.sub(r"_v\d+$", "", name)


def read_declarations(text: str, result: str) -> dict[str, Function]:
    functions = {}
    for name, parameters, label in re.findall(DECLARATION.format(result), text):
        listed = [" ".join(parameter.split()) for parameter in parameters.split(",")]
        suffix = "".join(re.findall(r"_pt(?:ds|sz)", label))
        name = name.removeprefix(OLDER_PREFIX)
        functions[name] = Function(name, tuple(p for p in listed if p not in ("", "void")), suffix)
    return functions


def read_table(api: str, declared: dict[str, Function]) -> list[Function]:
    """A form that is not declared has the parameters of one that is."""
    forms = {unversioned(name): function for name, function in declared.items()}
    functions = []
    for line in (APIS / api / "Functions.txt").read_text().splitlines():
        if not line or line.startswith("#"):
            continue
        name, needs, implementation, *notes = line.split()
        if implementation == "-":
            function = Function(name, declared.get(name, Function(name)).parameters)
        else:
            function = replace(declared.get(name) or forms[unversioned(name)],
                               name=name, implementation=implementation)
        functions.append(replace(function, needs=needs, is_verbatim="verbatim" in notes,
                                 replaced_in=int(notes[1]) if "until" in notes else 0))
    return functions


def read_runtime(text: str) -> list[Function]:
    declared = {name: function for name, function in read_declarations(text, "cudaError_t").items()
                if not name.startswith("__cuda")}
    return list((declared | {f.name: f for f in read_table("runtime", declared)}).values())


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


def export(api: str, function: Function) -> str:
    result = "cudaError_t" if api == "runtime" else "CUresult"
    parameters = ", ".join(function.parameters)
    name = f'"{function.public_name}"'
    passed = [a if api == "runtime" else f"driver::Given{{{a}}}" for a in function.arguments]
    if function.implementation:
        work = f"{function.implementation}({', '.join(passed)})"
    else:
        work = f"{api}::refuse({name}, __builtin_return_address(0))"
    shown = ", ".join(f'{{"{argument}", {argument}}}' for argument in function.arguments)
    head = f"WASTE_EXPORT {result} {function.name}({parameters})"
    if function.is_withdrawn:  # The headers may declare the name, for another symbol.
        head = head.replace(function.name, OLDER_PREFIX + function.name, 1)
        head = f'{head} asm("{function.name}");\n{head}'
    code = f"""
#undef {function.name}
{head} {{
  const api::WatchedCall Watched;
  cudaError_t Result = {api}::admit({name}, api::Needs::{function.needs.title()});
  if (Result == cudaSuccess) try {{
    Result = {work};
  }} catch (const std::bad_alloc &) {{
    Result = cudaErrorMemoryAllocation;
  }}
  if (api::IsWatchingCalls)
    Result = Watched.finish({name}, Result, {{{shown}}});
  return {"Result" if function.is_verbatim else f"{api}::finish(Result)"};
}}
"""
    if function.per_thread_suffix:
        code += f"""WASTE_EXPORT {result} {per_thread_name(function)}({parameters}) {{
  const api::PerThreadScope Scope;
  return {function.name}({", ".join(function.arguments)});
}}
"""
    return code


def per_thread_name(function: Function) -> str:
    return function.name + function.per_thread_suffix


def exports(api: str, functions: list[Function], printers: str = "") -> str:
    includes = "".join(f'#include "devrt/api/{api}/{name}.h"\n' for name in ("Entry", "Exported"))
    head = NOTICE + includes + "#include <new>\nusing namespace waste;\n" + printers
    return head + "".join(export(api, function) for function in functions)


def driver_forms(functions: list[Function]) -> str:
    """The table for cuGetProcAddress, which does not give an older form that we lack."""
    def address(name: str, exists: object) -> str:
        return f"reinterpret_cast<void *>(&::{name})" if exists else "nullptr"

    rows = "".join(
        f'    {{"{unversioned(f.name)}", {f.replaced_in or "INT32_MAX"}, '
        f"{address(f.name, not f.is_withdrawn)}, "
        f"{address(per_thread_name(f), f.per_thread_suffix)}}},\n" for f in functions)
    return f"""
std::span<const api::DriverForm> api::driverForms() {{
  static const DriverForm Forms[] = {{\n{rows}  }};
  return Forms;
}}
"""


def names(functions: list[Function]) -> str:
    """Definitions that only a linker sees."""
    symbols = sorted({name for f in functions for name in (f.name, per_thread_name(f))})
    return NOTICE + "#pragma GCC visibility push(default)\n" + "".join(
        f"void {symbol}(void) {{ __builtin_trap(); }}\n" for symbol in symbols)


def declarations(namespace: str, functions: list[Function]) -> str:
    found: dict[str, Function] = {}
    for function in functions:
        if function.implementation.startswith(namespace + "::"):
            found.setdefault(function.implementation.split("::")[1], function)
    body = "".join(f"cudaError_t {name}({', '.join(f.parameters)});\n" for name, f in found.items())
    return (f'{NOTICE}#pragma once\n#include "headers/cuda_runtime_api.h"\n'
            f"// NOLINTBEGIN\nnamespace waste::{namespace} {{\n{body}}}\n// NOLINTEND\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path,
                        help="has each Exported.h preprocessed as C, as runtime.i and driver.i")
    folder = parser.parse_args().folder
    text = (folder / "runtime.i").read_text()
    runtime = read_runtime(text)
    driver = read_table("driver", read_declarations((folder / "driver.i").read_text(), "CUresult"))
    outputs = {
        "CommonCalls.h": declarations("api", runtime),
        "RuntimeCalls.h": declarations("runtime", runtime),
        "RuntimeExports.cpp": exports("runtime", runtime, enum_printers(text, runtime)),
        "DriverExports.cpp": exports("driver", driver) + driver_forms(driver),
        "DriverNames.c": names(driver),
    }
    for name, code in outputs.items():
        if not (folder / name).exists() or (folder / name).read_text() != code:
            (folder / name).write_text(code)


if __name__ == "__main__":
    main()
