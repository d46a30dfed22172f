"""Makes random PTX kernels with a few races, and tells a Model what each of their steps does.

Every thread goes through the same list of steps, and every wait is for all who write its flag. So
which accesses race does not depend on the schedule.
"""

import random
from dataclasses import dataclass, replace
from typing import Callable, Optional

from model import Access, Model, Thread

SHARED_SIZE, GLOBAL_SIZE = 2048, 4096
FLAGS_PER_STEP = 512
TYPES = {1: "u8", 2: "u16", 4: "u32", 8: "u64", 16: "v4.u32"}


@dataclass(frozen=True)
class Crew:
    """The threads from first up to end, in some of the blocks."""
    blocks: tuple[int, ...]
    first: int
    end: int

    def threads(self) -> list[Thread]:
        return [Thread(block, each) for block in self.blocks
                for each in range(self.first, self.end)]


@dataclass(frozen=True)
class Use:
    """Thread t of block b uses element (t * by_thread + b * by_block + start) ^ flip & mask."""
    crew: Crew
    space: str  # global, other (a second allocation), shared or peer (in the cluster's other block)
    size: int
    by_thread: int
    by_block: int
    start: int
    flip: int
    mask: int
    operation: str
    strength: str

    def offset(self, thread: Thread) -> int:
        index = thread.number * self.by_thread + thread.block * self.by_block + self.start
        return ((index ^ self.flip) & self.mask) * self.size


class Kernel:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.name = f"k{seed}"
        self.has_clusters = self.random.random() < 0.2
        self.blocks = 4 if self.has_clusters else self.random.randint(1, 4)
        self.threads = self.random.choice([8, 32, 40, 64, 64, 96])
        self.model = Model()
        self.code: list[str] = []
        self.line = 0
        self.has_fenced = self.waits = False
        self.last_crew = Crew((0,), 0, 1)

        steps: list[Callable[[], None]] = [self.use] * 7 + [self.block_barrier, self.warp_barrier]
        if self.random.random() < 0.6:
            steps += [self.fence, self.hand_over, self.hand_over, self.count_in]
        if self.threads % 32 == 0:
            steps.append(self.named_barrier)
        if self.has_clusters:
            steps.append(self.cluster_barrier)
        for _ in range(self.random.randint(6, 22)):
            self.line += 1
            self.code.append(f".loc {seed} {self.line} 1")
            self.random.choice(steps)()
        if self.has_clusters:
            self.cluster_barrier()

    def text(self) -> str:
        return "\n".join([
            f'.file {self.name[1:]} "{self.name}.cu"',
            f".visible .entry {self.name}(.param .u64 p0, .param .u64 p1, .param .u64 p2)",
            ".reqnctapercluster 2, 1, 1" if self.has_clusters else "",
            "{", ".reg .pred %p, %q; .reg .b32 %t, %b, %i, %u, %v, %w, %x, %y, %sum;",
            ".reg .b64 %global, %other, %flags, %a, %wide;",
            f".shared .align 16 .b8 tile[{SHARED_SIZE}];",
            "ld.param.u64 %global, [p0]; ld.param.u64 %other, [p1]; ld.param.u64 %flags, [p2];",
            "mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x; mov.u32 %sum, 0;",
            *self.code,
            # What was read must be used. The first flags belong to no step.
            f"mad.lo.u32 %i, %b, {self.threads}, %t; mad.wide.u32 %a, %i, 4, %flags;",
            "st.global.u32 [%a], %sum;", "ret;", "}", ""])

    def everyone(self) -> Crew:
        return Crew(tuple(range(self.blocks)), 0, self.threads)

    def choose_crew(self) -> Crew:
        """Often the same as for the step before, so that chains of steps come about."""
        if self.random.random() < 0.6:
            blocks = self.random.choice([range(self.blocks), [self.random.randrange(self.blocks)]])
            count = min(self.threads, self.random.choice([1, 1, 2, 5, 16, 32, 1024]))
            first = self.random.choice([0, self.random.randrange(self.threads - count + 1)])
            self.last_crew = Crew(tuple(blocks), first, first + count)
        return self.last_crew

    def emit_for(self, crew: Crew, *code: str) -> None:
        label = f"skip{len(self.code)}"
        self.code += [
            f"sub.u32 %i, %t, {crew.first}; setp.ge.u32 %p, %i, {crew.end - crew.first};",
            f"shr.u32 %i, {sum(1 << each for each in crew.blocks)}, %b; and.b32 %i, %i, 1;",
            f"setp.eq.or.u32 %p, %i, 0, %p; @%p bra {label};", *code, f"{label}:"]

    def choose_use(self) -> Use:
        pick = self.random.choice
        space = pick(["global", "global", "shared", "shared", "other"]
                     + ["peer"] * self.has_clusters)
        operation = "read" if space == "other" else pick(["read", "read", "write", "write", "add"])
        strength = pick(["device", "block"]) if operation == "add" else pick(
            ["plain"] * 8 + ["volatile", "device", "block"])
        # After a fence these would hand data over, in an order that depends on the schedule.
        if self.has_fenced and strength != "plain":
            operation, strength = "write" if space != "other" else "read", "plain"
        size = pick([4, 8] if strength != "plain" else [1, 2, 4, 4, 4, 8, 16])
        count = (SHARED_SIZE if space in ("shared", "peer") else GLOBAL_SIZE) // size
        use = Use(self.choose_crew(), space, size, pick([0, 1, 1, 1, 1, 2, 3, 33]),
                  pick([0, 1, self.threads, self.threads]), pick([0, 0, 0, 1, 7, 31, 32]),
                  pick([0, 0, 0, 1, 16, 32]), 2**32 - 1, operation, strength)
        if max(map(use.offset, use.crew.threads())) < count * size:
            return use
        return replace(use, mask=count - 1)

    def try_use(self, use: Use) -> tuple[Model, int]:
        model, ordered = self.model.copy(), 0
        for thread in use.crew.threads():
            memory = {"shared": f"shared{thread.block}",
                      "peer": f"shared{thread.block ^ 1}"}.get(use.space, use.space)
            ordered += model.access(
                Access(self.line, thread, use.operation != "read", use.strength),
                ((memory, use.offset(thread) + each) for each in range(use.size)))
            if len(model.races) > len(self.model.races) + 200:
                break
        return model, ordered

    def use(self) -> None:
        """Prefers an access with the fewest races, or one that something just keeps from racing."""
        wants_race = self.random.random() < 0.2
        best: Optional[tuple[float, Use, Model]] = None
        for _ in range(6):
            use = self.choose_use()
            model, ordered = self.try_use(use)
            races = len(model.races) - len(self.model.races)
            merit = (1 / races if races else 0) if wants_race else (-races or min(ordered, 1))
            if races <= 200 and (not best or merit > best[0]):
                best = (merit, use, model)
        if best:
            _, use, self.model = best
            self.last_crew = use.crew
            self.emit_for(use.crew, *self.code_of(use))

    def code_of(self, use: Use) -> list[str]:
        code = [f"mad.lo.u32 %i, %b, {use.by_block}, {use.start};",
                f"mad.lo.u32 %i, %t, {use.by_thread}, %i;",
                f"xor.b32 %i, %i, {use.flip}; and.b32 %i, %i, {use.mask};"]
        if use.space in ("global", "other"):
            space, address = "global", "%a"
            code.append(f"mad.wide.u32 %a, %i, {use.size}, %{use.space};")
        else:
            space, address = "shared", "%i"
            code.append(f"mov.u32 %u, tile; mad.lo.u32 %i, %i, {use.size}, %u;")
        if use.space == "peer":
            space = "shared::cluster"
            code.append("mov.u32 %u, %cluster_ctarank; xor.b32 %u, %u, 1;"
                        "mapa.shared::cluster.u32 %i, %i, %u;")
        order = {"plain": "", "volatile": ".volatile", "block": ".relaxed.cta",
                 "device": ".relaxed.gpu"}[use.strength]
        form = f"{order}.{space}.{TYPES[use.size]}"
        value = {8: "%wide", 16: "{%v, %w, %x, %y}"}.get(use.size, "%v")
        if use.operation == "read":
            return code + [f"ld{form} {value}, [{address}];",
                           "cvt.u32.u64 %v, %wide;" if use.size == 8 else "",
                           "add.u32 %v, %v, %w; add.u32 %v, %v, %x; add.u32 %v, %v, %y;"
                           if use.size == 16 else "", "add.u32 %sum, %sum, %v;"]
        code.append(f"mad.lo.u32 %v, %t, {self.random.choice([0, 3])}, {self.line};"
                    "mov.u32 %w, %v; mov.u32 %x, %v; mov.u32 %y, %v; cvt.u64.u32 %wide, %v;")
        if use.operation == "add":
            return code + [f"red{order}.{space}.add.{TYPES[use.size]} [{address}], {value};"]
        return code + [f"st{form} [{address}], {value};"]

    def block_barrier(self) -> None:
        self.code.append("bar.sync 0;")
        for block in range(self.blocks):
            self.model.meet_closely(Crew((block,), 0, self.threads).threads())

    def warp_barrier(self) -> None:
        width = min(self.threads, self.random.choice([2, 8, 16, 32, 32]))
        if self.random.random() < 0.5 and self.threads % width == 0:
            self.code += [f"and.b32 %i, %t, {31 & -width}; shl.b32 %i, {2**width - 1}, %i;",
                          "bar.warp.sync %i;"]
            firsts = list(range(0, self.threads, width))
        else:
            lane = self.random.randrange(min(self.threads, 32) - width + 1)
            firsts = [lane + 32 * self.random.randrange(max(1, self.threads // 32))]
            self.emit_for(Crew(self.everyone().blocks, firsts[0], firsts[0] + width),
                          f"bar.warp.sync {2**width - 1 << lane};")
        for block in range(self.blocks):
            for first in firsts:
                self.model.meet_closely(Crew((block,), first, first + width).threads())

    def named_barrier(self) -> None:
        # Warps that skip one must not get to another with its number.
        number = sum("named" in each for each in self.code) + 1
        if number > 15:
            return
        self.code.append("// named")
        warps = self.random.sample(range(self.threads // 32), min(2, self.threads // 32))
        waiting = warps[:self.random.randint(1, 2)]
        for warp in warps:
            self.emit_for(Crew(self.everyone().blocks, 32 * warp, 32 * warp + 32),
                          f"bar.{'sync' if warp in waiting else 'arrive'} {number}, "
                          f"{32 * len(warps)};")
        for block in range(self.blocks):
            self.model.meet(*([Thread(block, 32 * warp + lane) for warp in some
                               for lane in range(32)] for some in (warps, waiting)))

    def cluster_barrier(self) -> None:
        self.code.append("barrier.cluster.arrive; barrier.cluster.wait;")
        for blocks in ((0, 1), (2, 3)):
            threads = Crew(blocks, 0, self.threads).threads()
            self.model.meet(threads, threads)

    def fence(self, crew: Optional[Crew] = None) -> None:
        crew, for_device = crew or self.choose_crew(), self.random.random() < 0.8
        self.has_fenced = True
        self.emit_for(crew, f"fence.acq_rel.{'gpu' if for_device else 'cta'};")
        for thread in crew.threads():
            self.model.fence(thread, for_device)

    def prepare_to_send(self, crew: Crew) -> bool:
        """Returns whether the write has the fence built in."""
        way = self.random.choice(["fence", "fence", "release", "nothing"])
        if way == "fence":
            self.fence(crew)
        return way == "release"

    def flag(self) -> str:
        return f"[%a+{4 * FLAGS_PER_STEP * self.line}]"

    def wait_for(self, count: int) -> str:
        load = self.random.choice(["volatile", "relaxed.gpu", "acquire.gpu"])
        self.waits = True
        label = f"wait{len(self.code)}"
        return (f"{label}: ld.{load}.global.u32 %u, {self.flag()};"
                f"setp.lt.u32 %q, %u, {count}; @%q bra {label};")

    def hand_over(self) -> None:
        """Each sender has a flag of its own, and each receiver waits for one of them."""
        senders = self.choose_crew()
        releases = self.prepare_to_send(senders)
        order = "release.gpu" if releases else self.random.choice(["volatile", "relaxed.gpu"])
        self.emit_for(senders,
                      f"mad.lo.u32 %i, %b, {self.threads}, %t; mad.wide.u32 %a, %i, 4, %flags;",
                      f"st.{order}.global.u32 {self.flag()}, 1;")
        receivers, block = self.choose_crew(), self.random.choice(senders.blocks)
        count = self.random.choice([1, senders.end - senders.first])
        self.emit_for(receivers, f"rem.u32 %i, %t, {count};"
                      f"add.u32 %i, %i, {block * self.threads + senders.first};"
                      "mad.wide.u32 %a, %i, 4, %flags;", self.wait_for(1))
        self.model.hand_over({each: [Thread(block, senders.first + each.number % count)]
                              for each in receivers.threads()}, releases)

    def count_in(self) -> None:
        """A barrier that the program makes itself."""
        crew = self.choose_crew()
        releases = self.prepare_to_send(crew)
        threads = crew.threads()
        self.emit_for(crew, "mov.u64 %a, %flags;",
                      f"red.{'release' if releases else 'relaxed'}.gpu.global.add.u32 "
                      f"{self.flag()}, 1;", self.wait_for(len(threads)))
        self.model.hand_over(dict.fromkeys(threads, threads), releases)
