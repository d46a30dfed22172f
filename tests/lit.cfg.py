"""Configures lit, which runs this file with `config` defined."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

import lit.formats

config: Any = globals()["config"]
tests = Path(__file__).parent
toolkit = Path(config.toolkit)

config.name = "wastecc"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".cu", ".ll", ".test"]
config.excludes = ["Inputs", "bugs", "clients", "conformance", "tools", "unit"]
config.test_source_root = str(tests)
config.test_exec_root = str(toolkit / "tests")

config.environment["PATH"] = os.pathsep.join([config.llvm_tools, config.environment["PATH"]])
config.environment["XDG_CACHE_HOME"] = str(toolkit / "tests" / "cache")

if config.sanitizers:
    config.available_features.update(["sanitized", *config.sanitizers.split(",")])
    for name, value in os.environ.items():
        if name.endswith("SAN_OPTIONS") or name in ["NVCC_CCBIN", "OMP_TOOL_LIBRARIES"]:
            config.environment[name] = value

if (toolkit / "include" / "cuda" / "__cccl_config").exists():
    config.available_features.add("cccl")

if shutil.which("mpirun") and shutil.which("ompi_info"):
    config.available_features.add("mpi")

if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode == 0:
    config.available_features.add("own-mounts")

if (toolkit / "lib64" / "libwastecc_gloo.so").exists():
    config.available_features.add("gloo")

for tool in ["chromium", "gcovr", "gdb", "ld.gold", "pytest-3", "valgrind"]:
    if shutil.which(tool):
        config.available_features.add(tool)

# A name comes before any other that it begins with.
paths = {
    "%wastecc": toolkit / "bin" / "wastecc",
    "%waste-opt": toolkit / "tests" / "bin" / "waste-opt",
    "%waste": toolkit / "bin" / "waste",
    "%toolkit": toolkit,
    "%repository": tests.parent,
    "%python": Path(config.python),
}
config.substitutions += [(name, shlex.quote(str(path))) for name, path in paths.items()]
