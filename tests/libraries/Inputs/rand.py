"""Calls of cuRAND's host API, for the generators whose numbers are the GPU's."""

from __future__ import annotations

from case import Case, Suite, create, invoke
from elements import F32, F64, I32, I64

SUITE = Suite()
Calls = Case
GENERATORS = {"xorwow": 101, "mrg": 121, "philox": 161, "sobol32": 201, "sobol64": 203}
OUTPUTS = {"": I32, "LongLong": I64, "Uniform": F32, "UniformDouble": F64, "Normal": F32,
           "NormalDouble": F64, "LogNormal": F32, "LogNormalDouble": F64}


def generate(c: Case, generator: int, name: str) -> None:
    kind, count = OUTPUTS[name], c.choose([2, 6, 12], [0, 1, 3])
    shape = [c.by_value(0.5, kind), c.by_value(0.25, kind)] if "Normal" in name else []
    c.call("curandGenerate" + name, generator, c.place([0] * 12, kind), count, *shape)


@SUITE.add(" ".join(GENERATORS), 70)
def sequence(c: Case) -> None:
    generator, is_quasi = create("curandCreateGenerator", GENERATORS[c.name]), "sobol" in c.name
    names = [name for name in OUTPUTS if name != ("" if c.name == "sobol64" else "LongLong")]
    c.risk /= 2
    try:
        for step in [c.pick("ggggsor") for _ in range(c.pick([1, 2, 3]))] + ["g"]:
            if step == "g":
                generate(c, generator, c.choose(names, list(OUTPUTS)))
            elif step == "o":
                c.call("curandSetGeneratorOffset", generator, c.pick([0, 1, 6, 5001, 2**20 + 2]))
            elif step == "r":
                orders = c.choose([[201] if is_quasi else [100, 101, 103]], [[101, 201, 7]])
                c.call("curandSetGeneratorOrdering", generator, c.pick(orders))
            elif is_quasi != c.is_odd():
                c.call("curandSetQuasiRandomGeneratorDimensions", generator, c.choose([1, 2], [0]))
            else:
                c.call("curandSetPseudoRandomGeneratorSeed", generator, c.pick([0, 7, 2**40 + 3]))
    finally:
        invoke("cudaDeviceSynchronize")
        invoke("curandDestroyGenerator", generator)
