"""Random kernels that have no race and nothing undefined.

Barriers and warp functions stand only where control flow is the same for the whole block, and
memory that one phase writes is read only in the next, or by the thread that wrote it.
"""

import random
from typing import Callable

BLOCKS = [(32, 1, 1), (64, 1, 1), (128, 1, 1), (100, 1, 1), (7, 1, 1), (16, 4, 1), (16, 3, 1),
          (8, 8, 2), (32, 3, 1), (64, 2, 1), (5, 3, 3), (20, 5, 1), (4, 9, 1), (1, 40, 1)]
VARIABLES = ["a", "b", "c", "d"]


class KernelWriter:
    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.block = chance.choice(BLOCKS)
        self.threads = self.block[0] * self.block[1] * self.block[2]
        self.counters: list[str] = []
        self.names = 0
        self.returns_early = chance.random() < 0.3

    def pick(self, *choices: str) -> str:
        return self.chance.choice(choices)

    def number(self, limit: int) -> str:
        return str(self.chance.randrange(limit))

    def small(self) -> str:
        """From 0 to 127."""
        return self.pick("t", "(int)threadIdx.x", "(int)threadIdx.y", "(t & 31)", "(t >> 5)",
                         "(int)blockIdx.x", self.number(100), *self.counters, *self.counters)

    def index(self) -> str:
        """Within the input and its margin."""
        return self.pick(
            f"g + {self.number(6)}", f"g - {self.number(6)}", f"{self.small()} + g",
            f"g * {self.pick('2', '3', '4', '7')} + {self.number(4)}", "2000 - g", self.small(),
            f"(u32)g + 1u - (u32)(n > {self.number(600)})", f"{self.pick(*VARIABLES)} % 1000",
            "(unsigned char)(g + 250)", "(int)threadIdx.y * n + (int)threadIdx.x & 4095",
            f"(int)threadIdx.y * 70 + (int)threadIdx.x + {self.number(3)}",
            "(g + 0xfffffff0u) % 512", "g / 3 * 5 + g % 3",
            f"min(max(g - {self.number(70)}, 0), n)", "(g + n - 1) % (n + 1)", "g / (n % 50 + 1)",
            "(g > 0 ? g - 1 : n)", "t / 16 * 40 + t % 16", "t % 8 + (t >> 3) * 9", "g * 6 + 5",
            f"(g - {self.number(99)}) / 32 + (g - 40) % 32", f"{self.small()} * (n % 30) + t")

    def value(self, depth: int = 2) -> str:
        if depth == 0:
            return self.pick(*VARIABLES, *VARIABLES, f"(u32){self.small()}", "(u32)g",
                             f"in[{self.index()}]", f"in[{self.index()}]", "r.word", "(u32)r.low",
                             f"own[{self.pick(*VARIABLES, self.small())} % 6]",
                             f"(u32)((const {self.pick('char', 'short')} *)in)[{self.index()}]",
                             f"{self.number(1 << 32)}u")
        x, y = self.value(depth - 1), self.value(self.chance.randrange(depth))
        return self.pick(
            f"({x} {self.pick('+', '+', '-', '*', '^', '&', '|')} {y})", f"({x} + {y})",
            f"({x} {self.pick('>>', '<<')} ({y} & 31))", f"({x} {self.pick('/', '%')} ({y} | 1))",
            f"(u32)({self.pick('short', 'signed char', 'unsigned short')}){x}",
            f"(u32)((unsigned long long){x} * {y} >> 20)", f"min({x}, {y})", f"(u32)__popc({x})",
            f"({self.condition(0)} ? {x} : {y})", f"(u32)((float)({x} & 1023) * 0.5f)",
            f"(u32)((int)({x} | 1) {self.pick('/', '%')} (n % 7 * 2 - 5))",
            f"(in[g] + in[g + 1] + in[g - 1] + {x})", x)

    def condition(self, depth: int = 1) -> str:
        compare = self.pick("<", "<=", ">", ">=", "==", "!=")
        if depth and self.chance.random() < 0.3:
            return f"({self.condition(0)} {self.pick('&&', '||')} {self.condition(0)})"
        return self.pick(
            f"({self.small()} {compare} {self.small()})", f"(g {compare} n)",
            f"(t * 2 {compare} {self.number(130)})", f"({self.pick(*VARIABLES)} % 4 {compare} 1)",
            f"((u32)g - 40u {compare} {self.number(100)}u)", f"(n {compare} {self.number(600)})",
            f"((int)(g + 0x7fffffd8u) {compare} {self.pick('0', '0x7fffffe0')})")

    def loop(self, limit: str, body: Callable[[], str]) -> str:
        self.names += 1
        name = f"i{self.names}"
        self.counters.append(name)
        head = self.pick(
            f"0; {name} < {limit}; ++{name}", f"0; {name} < {limit}; ++{name}",
            f"{limit}; {name} > 0; --{name}", f"1; {name} <= ({limit}) * 3; {name} += n % 3 + 2")
        text = f"for (int {name} = {head}) {{\n{body()}}}\n"
        self.counters.pop()
        return text

    def statements(self, depth: int, in_loop: bool = False) -> str:
        return "".join(self.statement(depth, in_loop) for _ in range(self.chance.randint(1, 3)))

    def statement(self, depth: int, in_loop: bool) -> str:
        """May stand anywhere."""
        target = self.pick(*VARIABLES)
        roll = self.chance.random()
        if depth and roll < 0.25:
            text = f"if ({self.condition()}) {{\n{self.statements(depth - 1, in_loop)}}}"
            return text + self.pick("\n", f" else {{\n{self.statements(depth - 1, in_loop)}}}\n")
        if depth and roll < 0.4:
            limit = self.pick("3", "n % 4", "n % 40", f"(int)(in[{self.index()}] % 5)", "t % 3")
            return self.loop(limit, lambda: self.statements(depth - 1, True))
        if depth and roll < 0.45:
            arms = "".join(f"case {n}: {{\n{self.statement(0, False)}}}{self.pick('', 'break;')}\n"
                           for n in range(3))
            return f"switch ({self.value(0)} % 4) {{\n{arms}}}\n"
        if in_loop and roll < 0.6:
            return f"if ({self.condition()}) {self.pick('break', 'continue')};\n"
        return self.pick(
            f"{target} = {self.value()};\n", f"{target} += {self.value()};\n",
            f"{target} ^= {self.value()};\n", f"own[{self.value(0)} % 6] = {self.value(1)};\n",
            f"out[g * Slots + {self.number(4)}] += {self.value(1)};\n",
            f"r = Record{{(unsigned char){target}, (short){self.value(1)}, r.word + r.tag}};\n",
            f"atomicAdd(&counters[{self.pick('3', 't & 7', target + ' % 32')}], "
            f"{self.value(0)});\n",
            f"atomicMax(&counters[{self.pick('40', '41 + t % 4')}], {self.value(0)});\n",
            f"{target} += descend({target}, {self.small()} % 3);\n"
            if self.chance.random() < 0.2 else f"{target} *= 5;\n",
            f"{{ uint4 v = ((const uint4 *)in)[g]; {target} += v.x ^ v.y ^ v.w; }}\n")

    def phase(self, depth: int) -> str:
        """Stands where all threads of the block that have not returned come together."""
        target = self.pick(*VARIABLES)
        roll = self.chance.random()
        if depth and roll < 0.15:
            limit = self.pick("2", "n % 3 + 1", "(int)blockIdx.x + 1")
            return self.loop(limit, lambda: self.phase(depth - 1) + self.phase(depth - 1))
        if depth and roll < 0.25:
            return f"if ((n + blockIdx.x) & {self.number(4)}) {{\n{self.phase(depth - 1)}}}\n"
        if roll < 0.45:
            count = self.chance.randint(1, 3)
            reads = " + ".join(f"tile[{self.tile_index()}]" for _ in range(count))
            return (f"tile[t] = {self.value(1)};\n__syncthreads();\n"
                    f"if ({self.condition()}) {target} += {reads};\n__syncthreads();\n")
        if roll < 0.5:
            return (f"atomicAdd(&tile[{self.pick('0', target + ' % 7')}], {self.value(0)});\n"
                    f"__syncthreads();\n{target} += tile[t % 7];\n__syncthreads();\n")
        if roll < 0.55:
            return f"{target} += __syncthreads_count({self.condition()});\n"
        if roll < 0.62:
            return ("for (int k = g; k < n * 2; k += gridDim.x * Threads) {\n"
                    f"{target} += in[k];\n{self.statement(0, True)}}}\n")
        if self.returns_early and roll < 0.72:
            return f"if ({self.condition()} && {self.condition()}) {{ FINISH; }}\n"
        if not self.returns_early and self.threads % 32 == 0 and roll < 0.8:
            return f"{target} += " + self.pick(
                f"__shfl_sync(~0u, {self.value(1)}, {self.value(0)} & 31);\n",
                f"__shfl_down_sync(~0u, {self.value(0)}, {self.number(32)});\n",
                f"__shfl_xor_sync(~0u, {self.value(0)}, {self.number(8)}, 8);\n",
                f"__ballot_sync(~0u, {self.condition()});\n")
        return self.statements(3)

    def tile_index(self) -> str:
        return self.pick("t", "Threads - 1 - t", f"t + {self.number(5)}", "t / 2", "2 * t + 1",
                         "threadIdx.y", f"{self.pick(*VARIABLES)} % Threads", self.number(7))

    def body(self) -> str:
        return "".join(self.phase(2) for _ in range(self.chance.randint(2, 5)))

    def kernel(self, name: str) -> str:
        body = self.body()
        flat = self.block[1:] == (1, 1) and self.chance.random() < 0.8
        thread = "(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x"
        if flat:
            body = body.replace("threadIdx.y", "0")
        return f"""
extern "C" __global__ void {name}(const u32 *in, u32 *out, u32 *counters, int n) {{
const int Threads = {self.threads}, t = {"threadIdx.x" if flat else thread};
const int g = blockIdx.x * Threads + t;
__shared__ u32 tile[2 * Threads + 8];
for (int k = t; k < 2 * Threads + 8; k += Threads) tile[k] = k;
__syncthreads();
u32 a = in[g], b = g, c = n, d = 7, own[6] = {{1, 2, 3, 4, 5, 6}};
Record r = {{1, 2, 3}};
#define FINISH out[g * Slots] ^= a + 3 * b + 5 * c + 7 * d + own[n % 6] + r.word; return
{body}FINISH;
}}
"""
