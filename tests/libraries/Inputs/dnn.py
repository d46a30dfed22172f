"""Calls of cuDNN. Of a status only the category counts, which is its thousands."""

from __future__ import annotations

import ctypes
import math
from typing import Any, Optional, Sequence

from case import WORK_BYTES, Case, Operand, Refused, Suite, create, device_memory, invoke, shared
from elements import F16, F32, F64, I32, I64, Kind

SUITE = Suite()
CODES = {F32: 0, F64: 1, F16: 2}
Tensor = tuple[int, Operand]


def ints(numbers: Sequence[int]) -> bytes:
    return I32.pack(numbers)


class Calls(Case):
    def __init__(self, routine: str, index: int) -> None:
        super().__init__(routine, index)
        self.kind, self.has_channels_last = self.pick([F32, F32, F64, F16]), self.pick([0, 1])
        self.risk /= 2

    def step_of(self, name: str, *arguments: Any) -> None:
        try:
            self.call("cudnn" + name, *arguments)
        except Refused as refusal:
            raise Refused(refusal.args[0] // 1000 * 1000) from None

    def run(self, name: str, *arguments: Any) -> None:
        self.step_of(name, shared("cudnnCreate"), *arguments)

    def describe(self, what: str, setter: str, *arguments: Any) -> int:
        made = create(f"cudnnCreate{what}Descriptor")
        self.step_of(f"Set{what}{setter}", made, *arguments)
        return made

    def wide(self) -> Kind:
        return F64 if self.kind is F64 else F32

    def factor(self, choices: Sequence[float] = (1, 1, 0.5, -2)) -> Operand:
        return self.place([self.pick(choices)], self.wide(), on_host=True)

    def beta(self) -> Operand:
        return self.factor([0, 0, 1, 0.5])

    def exact(self, count: int, kind: Optional[Kind] = None) -> Operand:
        """Tensor cores lose nothing of these."""
        return self.place(self.numbers(count, F16), kind or self.kind)

    def strides(self, sizes: Sequence[int]) -> list[int]:
        axes = list(range(len(sizes)))
        order = [0, *axes[2:], 1] if self.has_channels_last else axes
        inner = {axis: order[at + 1:] for at, axis in enumerate(order)}
        return [math.prod(sizes[each] for each in inner[axis]) for axis in axes]

    def layout(self, sizes: Sequence[int], kind: Optional[Kind] = None) -> int:
        self.log.append(f"{kind or self.kind} {sizes} {self.strides(sizes)}")
        made = self.describe("Tensor", "NdDescriptor", CODES[kind or self.kind], len(sizes),
                             ints(sizes), ints(self.strides(sizes)))
        self.log.pop()
        return made

    def tensor(self, sizes: Sequence[int], kind: Optional[Kind] = None) -> Tensor:
        return self.layout(sizes, kind), self.exact(math.prod(sizes), kind)

    def image(self, rank: int = 2) -> list[int]:
        return [self.pick([1, 2, 3]), self.pick([1, 2, 4]), *self.each(rank, [3, 4, 5])]

    def each(self, rank: int, choices: Sequence[int], odd: Sequence[int] = ()) -> list[int]:
        return [self.choose(choices, [*choices, *odd]) for _ in range(rank)]

    def near(self, sizes: Sequence[int], axes: Sequence[int] = (0, 1, 2, 3)) -> list[int]:
        wrong = self.choose([-1], axes)
        return [size + (axis == wrong) for axis, size in enumerate(sizes)]

    def work(self) -> tuple[int, int]:
        return device_memory("work"), WORK_BYTES

    def convolution(self) -> tuple[list[list[int]], list[list[int]], int]:
        """The sizes of x, w and y; the padding, strides and dilations; and the groups."""
        rank, groups = self.pick([2, 2, 3]), self.pick([1, 1, 2])
        x, taps = self.image(rank), self.each(rank, [1, 2])
        how = [self.each(rank, [0, 1], [-1]), *(self.each(rank, [1, 1, 2], [0]) for _ in "sd")]
        w = [groups * self.pick([1, 3]), x[1], *taps]
        places = [max((size + 2 * pad - (tap - 1) * gap - 1) // max(stride, 1) + 1, 1)
                  for size, tap, pad, stride, gap in zip(x[2:], taps, *how)]
        y = self.near([x[0], w[0], *places])
        return [[x[0], x[1] * groups, *x[2:]], w, y], how, groups

    def node(self, kind: int, attributes: dict[int, tuple[int, Sequence[Any]]]) -> int:
        """A finalized descriptor of the graph API. Each attribute has its type and elements."""
        made = ctypes.c_int64()
        invoke("cudnnBackendCreateDescriptor", kind, ctypes.byref(made))
        for name, (of, elements) in attributes.items():
            data = {0: I64, 3: I64, 4: F32, 5: F64, 6: I64, 15: I64}.get(of, I32).pack(elements)
            self.step_of("BackendSetAttribute", made.value, name, of, len(elements), data)
            self.log.pop()
        self.step_of("BackendFinalize", made.value)
        return made.value

    def execute(self, operations: Sequence[int], bound: dict[int, Operand]) -> None:
        """With the first engine that has a plan."""
        handle = 0, [shared("cudnnCreate")]
        graph = self.node(15, {800: handle, 801: (15, operations)})
        pack = self.node(16, {1000: (3, list(bound)), 1003: (6, [device_memory("work")]),
                              1001: (6, [each.address for each in bound.values()])})
        for mode in 0, 2:
            choices, count = (ctypes.c_int64 * 8)(), ctypes.c_int64()
            for at in range(len(choices)):
                invoke("cudnnBackendCreateDescriptor", 3, ctypes.byref(choices, 8 * at))
            advice = self.node(4, {200: (8, [mode]), 201: (15, [graph])})
            invoke("cudnnBackendGetAttribute", advice, 202, 15, 8, ctypes.byref(count), choices)
            for choice in choices[: count.value]:
                try:
                    plan = self.node(5, {400: handle, 401: (15, [choice])})
                except Refused:
                    continue
                return self.run("BackendExecute", plan, pack)
        raise Refused(3000)


@SUITE.add("Forward BackwardData BackwardFilter BiasActivationForward", 60)
def convolve(c: Calls) -> None:
    (of_x, of_w, of_y), how, groups = c.convolution()
    x, y = c.tensor(of_x), c.tensor(of_y)
    w = (c.describe("Filter", "NdDescriptor", CODES[c.kind], c.has_channels_last, len(of_w),
                    ints(of_w)), c.exact(math.prod(of_w)))
    settings = c.describe("Convolution", "NdDescriptor", len(how[0]), *map(ints, how),
                          c.choose([0, 1, 1], [2]), CODES[c.wide()])
    c.step_of("SetConvolutionGroupCount", settings, c.choose([groups], [0, 3]))
    middle = settings, int(c.name == "BiasActivationForward"), *c.work(), c.beta()
    if c.name == "BiasActivationForward":
        relu = c.describe("Activation", "Descriptor", c.pick([1, 5]), 0, ctypes.c_double(0))
        bias = c.tensor([1, of_y[1]] + [1] * len(how[0]))
        c.run("Convolution" + c.name, c.factor(), *x, *w, *middle, *c.tensor(of_y), *bias, relu, *y)
    else:
        a, b, result = {"Forward": (x, w, y), "BackwardData": (w, y, x)}.get(c.name, (x, y, w))
        c.run("Convolution" + c.name, c.factor(), *a, *b, *middle, *result)


@SUITE.add("graph", 150)
def graph(c: Calls) -> None:
    (sizes, how, _), direction = c.convolution(), c.pick([0, 0, 1, 2])
    bound: dict[int, Operand] = {}

    def tensor(shape: Sequence[int], is_virtual: bool = False) -> tuple[int, list[int]]:
        name, kind = len(c.log), c.wide() if is_virtual else c.kind
        c.log.append(f"{kind} {shape} {c.strides(shape)}")
        if not is_virtual:
            bound[name] = c.exact(math.prod(shape))
        return 15, [c.node(17, {900: (3, [16]), 901: (1, [CODES[kind]]), 902: (3, shape),
                                903: (3, c.strides(shape)), 906: (3, [name]),
                                907: (2, [is_virtual])})]

    def pointwise(mode: int, *tensors: Any) -> int:
        settings = c.node(0, {0: (14, [mode]), 1: (1, [CODES[c.wide()]])})
        return c.node(13, {750: (15, [settings]), **dict(zip([753, 751, 752], tensors))})

    is_fused, of_number = direction == 0 and c.pick([0, 1]) == 1, 4 + (c.kind is F64)
    x, w, y = tensor(sizes[0]), tensor(sizes[1]), tensor(sizes[2], is_fused)
    settings = c.node(1, {100: (1, [CODES[c.wide()]]), 101: (7, [1]), 102: (3, how[2]),
                          103: (3, how[1]), 104: (3, how[0]), 105: (3, how[0]),
                          106: (3, [len(how[0])])})
    parts = [(of_number, [1]), (of_number, [0]), (15, [settings]), w, x, y]
    operations = [c.node([10, 12, 11][direction], dict(enumerate(parts, 700 + 6 * direction)))]
    if is_fused:
        total, bias = tensor(sizes[2], True), tensor([1, sizes[2][1]] + [1] * len(how[0]))
        operations += [pointwise(0, total, y, bias), pointwise(100, tensor(sizes[2]), total)]
    c.execute(operations, bound)


@SUITE.add("ConvolutionBackwardBias AddTensor TransformTensor", 30)
def blend(c: Calls) -> None:
    sizes = c.image()
    if c.name == "TransformTensor":
        source, c.has_channels_last = c.tensor(c.near(sizes)), c.pick([0, 1])
        target = c.tensor(sizes)
    else:
        tensors = [c.tensor(c.near([1, sizes[1], 1, 1], [1])), c.tensor(sizes)]
        source, target = tensors if c.name == "AddTensor" else tensors[::-1]
    c.run(c.name, c.factor(), *source, c.beta(), *target)


@SUITE.add("Activation Softmax", 80)
def forward_and_back(c: Calls) -> None:
    sizes = c.image()
    x, y, dy, dx = c.tensor(sizes), c.tensor(c.near(sizes)), c.tensor(sizes), c.tensor(sizes)
    if c.name == "Softmax":
        how, inputs = [c.choose([0, 1, 2], [3]), c.choose([0, 1], [2])], [*y, *dy]
    else:
        how, inputs = [c.describe("Activation", "Descriptor", c.choose([0, 1, 2, 3, 4], [5, 9]), 1,
                                  ctypes.c_double(0.875))], [*y, *dy, *x]
    c.run(c.name + "Forward", *how, c.factor([1]), *x, c.factor([0]), *y)
    c.run(c.name + "Backward", *how, c.factor(), *inputs, c.beta(), *dx)


@SUITE.add("Pooling", 100)
def pool(c: Calls) -> None:
    """No two pixels are equal, since which of two maxima gets the gradient is not specified."""
    rank = c.pick([2, 2, 3])
    sizes, how = c.image(rank), [c.each(rank, *odd) for odd in
                                 [([2, 3], [0]), ([0, 1], [-1]), ([1, 2], [0])]]
    settings = c.describe("Pooling", "NdDescriptor", c.choose([0, 1, 2, 3], [4]), 1, rank,
                          *map(ints, how))
    places = [(size + 2 * pad - window) // stride + 1
              for size, window, pad, stride in zip(sizes[2:], *how)]
    pixels = c.shuffled(at / 512 - 1 for at in range(math.prod(sizes)))
    x, pooled = (c.layout(sizes), c.place(pixels, c.kind)), c.near(sizes[:2] + places, [0, 1])
    y = c.tensor(pooled)
    c.run("PoolingForward", settings, c.factor([1]), *x, c.factor([0]), *y)
    c.run("PoolingBackward", settings, c.factor(), *y, *c.tensor(pooled), *x, c.beta(),
          *c.tensor(sizes))


@SUITE.add("ForwardInference ForwardTraining Backward", 50)
def normalize(c: Calls) -> None:
    sizes, mode = [4, *c.image(c.pick([2, 2, 3]))[1:]], c.choose([0, 1, 1], [3])
    shape = c.near([1, sizes[1], *(size if mode == 0 else 1 for size in sizes[2:])], [1])
    x, y, layout = c.tensor(sizes), c.tensor(sizes), c.layout(shape, c.wide())
    scale, first, second, mean, spread = [
        c.place([abs(each) for each in c.numbers(math.prod(shape), F32)], c.wide())
        for _ in range(5)]
    epsilon = ctypes.c_double(c.choose([1e-3, 0.5], [-1]))
    head, saved = [mode, c.factor(), c.beta()], [0, 0]
    if c.pick([True, False]):
        saved = [mean.address, spread.address]
    if c.name == "ForwardInference":
        rest = [*x, *y, layout, scale, first, mean, spread, epsilon]
    elif c.name == "ForwardTraining":
        rest = [*x, *y, layout, scale, scale, ctypes.c_double(c.pick([0.25, 1])), first, second,
                epsilon, *saved]
    else:
        rest = [c.factor(), c.beta(), *x, *c.tensor(sizes), *y, layout, scale, first, second,
                epsilon, *saved]
    c.run("BatchNormalization" + c.name, *head, *rest)


@SUITE.add("CTCLoss CTCLoss_v8", 40)
def ctc(c: Calls) -> None:
    c.kind, c.has_channels_last, applies_softmax = F32, 0, c.pick([0, 1, 1])
    sizes = [c.pick([3, 6]), c.pick([1, 3]), 4]
    counts, lengths = c.each(sizes[1], [1, 2, 3], [0]), c.each(sizes[1], [3, sizes[0]], [2])
    lists = [c.place(each + [0], I32, on_host=c.name == "CTCLoss")
             for each in [c.each(sum(counts), [1, 2, 3]), counts, lengths]]
    chances = [each for _ in range(sizes[0] * sizes[1]) for each in c.shuffled([.1, .2, .3, .4])]
    scores = c.tensor(sizes) if applies_softmax else (c.layout(sizes), c.place(chances, F32))
    settings = c.describe("CTCLoss", "Descriptor_v9", 0, applies_softmax, 0, 8)
    middle = *scores, *lists, c.exact(sizes[1]), *c.tensor(sizes)
    if c.name == "CTCLoss":
        c.run(c.name, *middle, 0, settings, *c.work())
    else:
        c.run(c.name, 0, settings, *middle, *c.work()[::-1])


@SUITE.add("SpatialTfSampler", 30)
def sample(c: Calls) -> None:
    c.has_channels_last, c.kind, sizes = 0, c.wide(), c.image()
    sampled = sizes[:2] + c.each(2, [1, 3])
    settings = c.describe("SpatialTransformer", "NdDescriptor", 0, CODES[c.kind], 4, ints(sampled))
    count = 2 * math.prod(sampled) // sizes[1]
    x, grid = c.tensor(sizes), c.place([2.6 * c.draw_unit() - 1.3 for _ in range(count)], c.kind)
    c.run(c.name + "Forward", settings, c.factor(), *x, grid, c.beta(), *c.tensor(sampled))
    c.run(c.name + "Backward", settings, c.factor(), *x, c.beta(), *c.tensor(sizes), c.factor(),
          *c.tensor(sampled), grid, c.beta(), c.exact(count))


@SUITE.add("RNN", 120)
def recur(c: Calls) -> None:
    c.kind, c.has_channels_last = c.wide(), 0
    cell, directions = c.pick(range(4)), c.pick([1, 2])
    layers, order = c.pick([1, 2]), c.pick(range(3))
    hidden, width, batch, steps = 4, 3, c.pick([1, 3]), 3
    outputs = c.pick([hidden, 2]) if cell == 2 else hidden
    dropout = c.describe("Dropout", "Descriptor", shared("cudnnCreate"), ctypes.c_float(0), 0, 0, 0)
    code = CODES[c.kind]
    net = c.describe("RNN", "Descriptor_v8", 0, cell, c.pick([2, 2, 0, 1, 3]), directions - 1, 0,
                     code, code, 3, width, hidden, outputs, layers, dropout, 1)
    lengths = [steps] + sorted(c.each(batch - 1, [1, 2, 3]), reverse=True)
    of_x, of_y = [c.describe("RNNData", "Descriptor", code, order, steps, batch, each,
                             ints(lengths), bytes(8)) for each in (width, outputs * directions)]
    x, dx, y, dy = [c.exact(steps * batch * each)
                    for each in [width] * 2 + [outputs * directions] * 2]
    if order != 1 and min(lengths) < steps:
        dx.places = []  # A GPU leaves its padding alone.
    (of_h, hx, hy, dhy, dhx), (of_c, cx, cy, dcy, dcx) = [
        (c.layout(shape), *(c.exact(math.prod(shape)) for _ in range(4)))
        for shape in ([layers * directions, batch, each] for each in (outputs, hidden))]
    size, on_device = c.place([0], I64, on_host=True), c.place(lengths, I32)
    work, reserve = ctypes.c_int64(), ctypes.c_int64()
    c.run("GetRNNWeightSpaceSize", net, size)
    room = int(I64.unpack(size.read())[0])
    weights = c.place([each / 4 for each in c.numbers(room // c.kind.size, F32)], c.kind)
    c.run("GetRNNTempSpaceSizes", net, 1, of_x, ctypes.byref(work), ctypes.byref(reserve))
    spaces = *c.work()[::-1], reserve.value, device_memory("reserve")
    c.run("RNNForward", net, 1, on_device, of_x, x, of_y, y, of_h, hx, hy, of_c, cx, cy, room,
          weights, *spaces)
    c.run("RNNBackwardData_v8", net, on_device, of_y, y, dy, of_x, dx, of_h, hx, dhy, dhx, of_c, cx,
          dcy, dcx, room, weights, *spaces)
    c.run("RNNBackwardWeights_v8", net, 0, on_device, of_x, x, of_h, hx, of_y, y, room,
          c.exact(room // c.kind.size), *spaces)
