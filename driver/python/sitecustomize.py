"""What packages need under `waste` that no environment variable can say.

Python imports this as it starts. Each adjustment is made as its module is first imported, so
whatever the program sets afterwards counts.
"""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

# Importing typing would slow every start, and may be this Python's first use of it.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FOLDER = os.path.dirname(os.path.abspath(__file__))


def adjust_torch(torch: "Any") -> None:
    # Our cuDNN has no attention, and PyTorch does not fall back to its own once it has chosen.
    if hasattr(torch.backends.cuda, "enable_cudnn_sdp"):
        torch.backends.cuda.enable_cudnn_sdp(False)
    # Its own threads for the backward pass have no line of Python for a report.
    torch.autograd.set_multithreading_enabled(False)


def adjust_inductor(module: "Any") -> None:
    # Its CUDA graphs, which only save a GPU's launches, need the insides of PyTorch's own pool.
    # The older kind, without trees, does not, but can give a wrong first gradient on any device.
    if "cudaMallocAsync" in os.environ.get("PYTORCH_CUDA_ALLOC_CONF", ""):
        module.check_lowering_disable_cudagraph = lambda *_: "skipping cudagraphs under waste"


def adjust_extensions(builder: "Any") -> None:
    """Lets wastecc, which says that it is CUDA 13, build for a PyTorch of any release."""
    if not os.path.isfile(os.path.join(builder.CUDA_HOME or "", "bin", "wastecc")):
        return
    builder._check_cuda_version = lambda *_: None
    if (builder.torch.version.cuda or "").startswith(("11.", "12.")):
        usual, first = builder.include_paths, [os.path.join(FOLDER, "cuda12")]
        builder.include_paths = lambda *values, **named: first + usual(*values, **named)


def adjust_cupy(cupy: "Any") -> None:
    """Gives each array an allocation of its own, whose bounds are then checked."""
    def allocate(size: int) -> "Any":
        # A stream that is being captured forbids cudaMalloc.
        if cupy.cuda.get_current_stream().is_capturing():
            return cupy.get_default_memory_pool().malloc(size)
        return cupy.cuda.MemoryPointer(cupy.cuda.Memory(size), 0)

    cupy.cuda.set_allocator(allocate)


def adjust_jax(hardware: "Any") -> None:
    # It looks for the driver's files in /dev.
    hardware.has_visible_nvidia_gpu = lambda: True


ADJUSTMENTS = {
    "torch": adjust_torch,
    "torch._inductor.cudagraph_utils": adjust_inductor,
    "torch.utils.cpp_extension": adjust_extensions,
    "cupy": adjust_cupy,
    "jax._src.hardware_utils": adjust_jax,
}


class AdjustingLoader:
    def __init__(self, loader: "Any") -> None:
        self.loader = loader

    def __getattr__(self, name: str) -> "Any":
        return getattr(self.loader, name)

    def exec_module(self, module: "Any") -> None:
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        try:
            ADJUSTMENTS[module.__name__](module)
        except AttributeError:  # Some other module of that name.
            pass


class AdjustingFinder:
    def find_spec(self, name: str, path: "Any", target: "Any" = None) -> "ModuleSpec | None":
        if name not in ADJUSTMENTS:
            return None
        for finder in sys.meta_path:
            if not isinstance(finder, AdjustingFinder) and hasattr(finder, "find_spec"):
                spec: "Any" = finder.find_spec(name, path, target)
                if spec:
                    spec.loader = spec.loader and AdjustingLoader(spec.loader)
                    return spec  # type: ignore[no-any-return]
        return None


def load_hidden_namesake() -> None:
    """Runs the sitecustomize that Python would have found without this one."""
    folders = [os.path.abspath(folder) for folder in sys.path]
    later = folders[folders.index(FOLDER) + 1:] if FOLDER in folders else []
    spec = PathFinder.find_spec(__name__, [folder for folder in later if folder != FOLDER])
    if spec and spec.loader:
        from importlib.util import module_from_spec
        sys.modules[__name__] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[__name__])


sys.meta_path.insert(0, AdjustingFinder())
load_hidden_namesake()
