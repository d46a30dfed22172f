"""For `waste --doctor`: has each CUDA package of this Python run a kernel, in a process of its own.

Prints LEVEL, TEXT and REMEDY between tabs. With a package's name, it is that process.
"""

import importlib
import importlib.util
import platform
import subprocess
import sys
from typing import Any, Callable, Dict, Tuple

CUDA_BUILD = "install a CUDA build; with conda, set CONDA_OVERRIDE_CUDA=13.0"


class CpuBuild(Exception):
    pass


def load(name: str) -> Any:
    return importlib.import_module(name)


def try_torch() -> float:
    torch = load("torch")
    if not torch.version.cuda:
        raise CpuBuild
    return float((torch.ones(8, device="cuda") * 2).sum())


def try_jax() -> float:
    jax = load("jax")
    if not importlib.util.find_spec("jax_plugins"):
        raise CpuBuild
    return float((jax.numpy.ones(8, device=jax.devices("cuda")[0]) * 2).sum())


def try_cupy() -> float:
    return float((load("cupy").ones(8) * 2).sum())


def try_numba() -> float:
    cuda = load("numba.cuda")

    def double(values: Any) -> None:
        values[cuda.threadIdx.x] *= 2

    values = cuda.to_device(load("numpy").ones(8))
    cuda.jit(double)[1, 8](values)
    return float(values.copy_to_host().sum())


def try_pycuda() -> float:
    load("pycuda.autoinit")
    return float((load("pycuda.gpuarray").to_gpu(load("numpy").ones(8, "f")) * 2).get().sum())


def try_tinygrad() -> float:
    return float((load("tinygrad").Tensor([1.0] * 8, device="CUDA") * 2).sum().item())


# Each trial gives 16. The text is the likeliest remedy.
TRIALS: Dict[str, Tuple[Callable[[], float], str]] = {
    "torch": (try_torch, "install a build that holds PTX, as conda-forge's do"),
    "jax": (try_jax, "install ptxas and NVVM's libdevice: cuda-nvcc-tools"),
    "cupy": (try_cupy, "install cuda-nvrtc and cuda-cudart-dev, and activate the environment"),
    "numba": (try_numba, "install NVVM and NVRTC: cuda-nvcc-impl and cuda-nvrtc"),
    "pycuda": (try_pycuda, "it needs an nvcc: put the toolkit's bin on PATH"),
    "tinygrad": (try_tinygrad, "install NVRTC: cuda-nvrtc"),
}


def say(level: str, text: str, remedy: str = "") -> None:
    print(level, " ".join(text.split()), remedy, sep="\t", flush=True)


def run_trial(name: str) -> None:
    try:
        total = TRIALS[name][0]()
    except CpuBuild:
        sys.exit(CpuBuild.__name__)
    if total != 16:
        sys.exit(f"a kernel gives {total} for 16")


def examine(name: str) -> Tuple[str, str]:
    """Gives what is wrong and its remedy, or two empty texts."""
    trial = subprocess.run([sys.executable, __file__, name], capture_output=True, errors="replace")
    if trial.returncode == 0:
        return "", ""
    lines = trial.stderr.strip().splitlines() or [f"it ends with status {trial.returncode}"]
    if lines[-1] == CpuBuild.__name__:
        return f"{name} was built without CUDA", CUDA_BUILD
    ours = [line for line in lines if "[cannot-run]" in line or line.startswith("waste")]
    raised = [line for line in lines if line.split(":")[0].endswith(("Error", "Exception"))]
    return f"{name} cannot run a kernel: {(ours or raised or lines)[-1]}", TRIALS[name][1]


def main() -> None:
    say("ok", f"Python {platform.python_version()} is {sys.executable}")
    if not any(type(finder).__name__ == "AdjustingFinder" for finder in sys.meta_path):
        say("warning", "this Python does not load wastecc's sitecustomize, which adjusts packages",
            "keep PYTHONPATH, and start Python without -I, -E or -S")
    faults = {name: examine(name) for name in TRIALS if importlib.util.find_spec(name)}
    # Many environments have numba, say, only for the CPU.
    level = "warning" if ("", "") in faults.values() else "problem"
    for name, (fault, remedy) in faults.items():
        say(level if fault else "ok", fault or f"{name} runs a kernel", remedy)
    if not faults:
        say("warning", "it has none of " + ", ".join(TRIALS), CUDA_BUILD)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        run_trial(sys.argv[1])
    else:
        main()
