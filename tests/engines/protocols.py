"""Random kernels whose threads wait for each other.

A kernel joins a few protocols with ordinary phases, which then run on whatever the waits have left
of each warp. Who waits, where the words lie, how they are read and how the loop is written are all
chosen apart. Each protocol ends, with one result, under any fair order of resident threads.
"""

import random

from kernels import VARIABLES, KernelWriter

BLOCKS = [(32, 1, 1), (64, 1, 1), (64, 1, 1), (96, 1, 1), (128, 1, 1), (40, 1, 1), (7, 1, 1),
          (16, 4, 1), (5, 3, 3)]
# What one protocol may use in each of its rounds: `w[0]` to `w[WORDS - 1]`, all zeros at first.
WORDS = 1100
MOST_ROUNDS = 2


class ProtocolWriter(KernelWriter):
    def __init__(self, chance: random.Random) -> None:
        super().__init__(chance)
        self.block = chance.choice(BLOCKS)
        self.threads = self.block[0] * self.block[1] * self.block[2]
        self.returns_early = False
        self.protocols = 0
        self.name = ""

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def read(self, at: str) -> str:
        return self.pick(f"V({at})", f"V({at})", f"atomicAdd({at}, 0)", f"atomicOr({at}, 0)",
                         f"atomicCAS({at}, ~0u, ~0u)", f"acquire({at})", f"fenced({at})",
                         f"peek({at}, 1)" if self.chance.random() < 0.3 else f"V({at})")

    def write(self, at: str, value: str) -> str:
        return "__threadfence();\n" + self.pick(f"V({at}) = {value};\n",
                                                f"atomicExch({at}, {value});\n")

    def until(self, condition: str, then: str = "") -> str:
        """Evaluates the condition until it holds, and runs `then` once."""
        x = self.fresh("x")
        then = "__threadfence();\n" + then
        return self.pick(
            f"while (!({condition}));\n{then}",
            f"for (;;) if ({condition}) {{\n{then}break;\n}}\n",
            f"for (bool {x} = false; !{x};) if ({condition}) {{\n{then}{x} = true;\n}}\n",
            f"{x}: if (!({condition})) goto {x};\n{then}",
            f"for (u32 {x} = 8; !({condition}); {x} = min({x} * 2, 256u))\n"
            f"__nanosleep({x});\n{then}",
            f"for (int {x} = 1 << 30; {x} && !({condition}); --{x});\n{then}",
            f"{{ volatile bool {x}[2]; do {x}[n & 1] = {condition};\n"
            f"while (!{x}[n & 1]); }}\n{then}",
            f"for (bool {x} = false; !{x};)\n"
            f"for (int tries = 0; tries <= n % 3 && !{x}; ++tries) {x} = {condition};\n{then}")

    def some(self) -> str:
        return self.pick("true", "t == 0", "t % 32 == 31", "t % 5 == 2", "t < 20", "a % 3 == 0")

    def lock(self, me: str, count: str) -> str:
        x = self.fresh("x")
        before, enter, leave = self.chance.choice([
            ("", "atomicCAS(w, 0, 1) == 0", "atomicExch(w, 0)"),
            ("", "atomicExch(w, 1) == 0", "V(w) = 0"),
            ("", f"{self.read('w')} == 0 && atomicCAS(w, 0, 1) == 0", "atomicSub(w, 1)"),
            ("", "!(atomicOr(w, 4) & 4)", "atomicAnd(w, ~4u)"),
            (f"u32 {x} = 0;\n", f"({x} = atomicCAS(w, {x} & ~1u, {x} | 1)) % 2 == 0 && "
             f"{x} == 0", "atomicAnd(w, ~1u)"),
            (f"u32 {x} = atomicAdd(w + 1, 1);\n", f"{self.read('w')} == {x}", "atomicAdd(w, 1)")])
        # Two holders at once would see the same count, and so change the sum of all counts.
        inside = (f"u32 sum = V(w + 2);\nV(w + 2) = sum + 1;\natomicAdd(counters + 50, sum);\n"
                  f"__threadfence();\n{leave};\n")
        return (f"if ({self.some()}) {{\nw += 4 * ({self.pick('0', '0', me + ' % 3')});\n{before}"
                f"{self.until(enter, inside)}}}\n")

    def chain(self, me: str, count: str) -> str:
        """Each thread needs the value of one with a lower rank."""
        rank = self.pick(me, f"{count} - 1 - {me}", f"({me} + 5) % {count}")
        step, target = self.pick("1", "3", "17", "32", "33"), self.pick(*VARIABLES)
        earlier = self.read(self.pick(f"w + rank - {step}", "w + (rank - 1) / 2"))
        return (f"int rank = {rank};\nu32 v = 1;\nif (rank >= {step}) {{\n"
                f"{self.until(f'(v = {earlier}) != 0')}}}\n"
                f"{target} += v;\n{self.write('w + rank', f'{target} | 1')}")

    def moving_chain(self, me: str, count: str) -> str:
        return (f"int rank = {self.pick(me, f'{count} - 1 - {me}')}, j = max(0, rank - 3);\n"
                f"while (j < rank) if (u32 v = {self.read('w + j')}) {{ b = b * 3 + v; ++j; }}\n"
                f"{self.write('w + rank', 'b | 1')}")

    def semaphore(self, me: str, count: str) -> str:
        x = self.fresh("x")
        take = self.pick(f"({x} = {self.read('w')}) > 0 && atomicCAS(w, {x}, {x} - 1) == {x}",
                         "(int)atomicSub(w, 1) > 0 || (atomicAdd(w, 1), false)")
        taker, giver = self.chance.sample(["0", "1", "5", f"{count} - 1"], 2)
        return (f"for (u32 k = 0, {x} = 0; k < 4; ++k)\nif ({me} == {taker}) {{\n"
                f"{self.until(take, 'c += k + 1;')}}} else if ({me} == {giver}) {{\n"
                f"{self.until(self.read('w') + ' + 1 < 3')}atomicAdd(w, 1);\n}}\n")

    def mailboxes(self, me: str, count: str) -> str:
        reader, writer = self.chance.sample(["0", "2", f"{count} - 1"], 2)
        return (f"if ({me} == {reader}) {{\nint k = 0;\n"
                f"{self.until('atomicExch(w + (k = (k + 1) % 5), 0) != 0')}d += k;\n"
                f"}} else if ({me} == {writer}) {{\n{self.write('w + n % 5', '1')}}}\n")

    def own_barrier(self, me: str, count: str) -> str:
        """All threads come, and then each reads what another wrote before."""
        full = f"{self.read('w')} == {count}"
        seen = self.fresh("seen")
        waits = [
            self.until(full),
            f"if (t == {self.pick('0', '6')}) {{\n{self.until(full)}}}\n__syncthreads();\n",
            f"while (!__syncthreads_or(t == 3 && {full}));\n",
            f"__shared__ bool {seen};\ndo {{\n__syncthreads();\nif (t == 0) {seen} = {full};\n"
            f"__syncthreads();\n}} while (!{seen});\n"]
        if self.threads % 32 == 0:
            waits += [f"while (!__ballot_sync(~0u, t % 32 == 9 && {full}));\n",
                      f"while (!__shfl_sync(~0u, t % 32 == 0 && {full}, 0));\n"]
        return (f"V(w + 1 + {me}) = a;\n__threadfence();\natomicAdd(w, 1);\n{self.pick(*waits)}"
                f"__threadfence();\nb += V(w + {count} - {me});\n")

    def turns(self, me: str, count: str) -> str:
        """Parts of warps go one after another, and each meets in its turn."""
        size = self.chance.choice([8, 16])
        part = self.pick(f"{me} / {size}", f"({count} - 1 - {me}) / {size}")
        wait = self.until(f"{self.read('w')} == {part}")
        return (f"u32 mask = {(1 << size) - 1}u << (t & {32 - size});\n{wait}"
                f"a += __shfl_xor_sync(mask, b, 3, {size}) + __ballot_sync(mask, c & 1);\n"
                f"if (t % {size} == 1) {{\n{self.write('w', f'{part} + 1')}}}\n")

    def across_arms(self, me: str, count: str) -> str:
        meeting = self.pick("__shfl_down_sync(~0u, {}, 3)", "__ballot_sync(~0u, {} & 4)")
        return (f"if (t % 32 {self.pick('< 9', '% 2')}) {{\n"
                f"{self.until(self.read('w') + ' != 0')}a += {meeting.format('b')};\n}} else {{\n"
                f"if ({me} == {count} - 2) {{\n{self.write('w', '1')}}}\n"
                f"b ^= {meeting.format('c')};\n}}\n")

    def named_barrier(self, me: str, count: str) -> str:
        """The first warp arrives, and then waits for what the second does after passing."""
        barrier = 1 + self.protocols
        return (f'if (t < 32) {{\nV(w + 8 + {me}) = a;\nasm volatile("bar.arrive {barrier}, 64;" '
                f'::: "memory");\n{self.until(self.read("w + blockIdx.x") + " != 0")}'
                f'}} else if (t < 64) {{\nasm volatile("bar.sync {barrier}, 64;" ::: "memory");\n'
                f"b += V(w + 8 + {me} - 32);\nif (t == 40) {{\n{self.write('w + blockIdx.x', '1')}"
                "}\n}\n__syncthreads();\n")

    def memory_barrier(self, me: str, count: str) -> str:
        bar, wait = self.fresh("bar"), self.pick("test_wait", "try_wait")
        limit = ", 1000" if wait == "try_wait" and self.chance.random() < 0.5 else ""
        at = f'"l"({bar} + round)'
        test = (f'({{ u32 over; asm volatile("{{ .reg .pred p; mbarrier.{wait}.parity.b64 p, '
                f'[%1], 0{limit}; selp.u32 %0, 1, 0, p; }}" : "=r"(over) : {at} : "memory"); '
                "over; })")
        return (f"__shared__ unsigned long long {bar}[{MOST_ROUNDS}];\nif (t == 0) asm volatile("
                f'"mbarrier.init.b64 [%0], %1;" :: {at}, "r"(Threads / 2) : "memory");'
                f"\n__syncthreads();\nif (t % 2) {{\nV(w + {me}) = a;\n"
                f'asm volatile("mbarrier.arrive.b64 _, [%0];" :: {at} : "memory");\n'
                f"}} else if (t) {{\n{self.until(test)}c += V(w + {me} - 1);\n}}\n")

    def protocol(self) -> str:
        kinds = [self.lock, self.lock, self.lock, self.chain, self.chain, self.moving_chain,
                 self.semaphore, self.mailboxes, self.own_barrier, self.own_barrier,
                 self.memory_barrier]
        if self.threads % 32 == 0:
            kinds += [self.turns, self.turns, self.across_arms]
        if self.threads % 32 == 0 and self.threads >= 64:
            kinds.append(self.named_barrier)
        self.protocols += 1
        first = f"{self.protocols * MOST_ROUNDS * WORDS} + round * {WORDS}"
        me, count, start = "g", "(int)(gridDim.x * Threads)", ""
        place = self.chance.random()
        if place < 0.3:
            me, count, near = "t", "Threads", self.fresh("near")
            start = (f"__shared__ u32 {near}[160];\n__syncthreads();\n"
                     f"for (int k = t; k < 160; k += Threads) {near}[k] = 0;\n__syncthreads();\n")
            words = near
        elif place < 0.5:
            words = f"{self.name}_state.words + {first}"
        elif place < 0.65:
            words = f"{self.name}_state.pointer + {first}"
        else:
            words = f"counters + Counters + {first}"
        rounds = self.pick("1", "1", f"n % {MOST_ROUNDS} + 1")
        return (f"for (int round = 0; round < {rounds}; ++round) {{\n{start}u32 *w = {words};\n"
                f"{self.chance.choice(kinds)(me, count)}}}\n")

    def last_signal(self) -> str:
        """One thread's last act is what another waits for, while the rest are at a barrier."""
        at = "counters + Counters + blockIdx.x"
        return (f"if (t == 1) {{\n{self.write(at, '1')}FINISH;\n}}\nif (t == Threads - 1) {{\n"
                f"{self.until(self.read(at) + ' != 0')}}}\na += __syncthreads_count(b & 1);\n")

    def ordinary(self) -> str:
        while len(text := self.phase(0)) > 300:
            pass
        return text

    def body(self) -> str:
        parts = [self.protocol() + self.ordinary() for _ in range(self.chance.randint(1, 2))]
        return "".join(parts) + (self.last_signal() if self.chance.random() < 0.15 else "")

    def kernel(self, name: str) -> str:
        self.name = name
        count = 3 * MOST_ROUNDS * WORDS
        state = (f"struct {name}_State {{ u32 other, *pointer, words[{count}]; }};\n"
                 f"__device__ u32 {name}_words[{count}];\n"
                 f"__device__ {name}_State {name}_state = {{0, {name}_words}};")
        text = super().kernel(name)
        return (state if "_state" in text else "") + text
