"""The plain race checker that --check=race is compared with. It forgets nothing.

Each access gets a bit, and each thread has the set of all accesses that precede its next step.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Iterable, Iterator, NamedTuple


class Thread(NamedTuple):
    block: int
    number: int


@dataclass(frozen=True)
class Access:
    line: int
    thread: Thread
    writes: bool
    strength: str  # plain, volatile, block or device; the last two are atomic


Byte = tuple[str, int]


def conflict(one: Access, other: Access) -> bool:
    strengths = {one.strength, other.strength}
    go_together = ("plain" not in strengths and strengths != {"volatile"}
                   and ("block" not in strengths or one.thread.block == other.thread.block))
    return (one.writes or other.writes) and not go_together


def members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


class Model:
    """Takes the steps of a launch in any order that the program allows."""

    def __init__(self) -> None:
        self.accesses: list[Access] = []
        self.users: dict[Byte, int] = defaultdict(int)
        self.past: dict[Thread, int] = defaultdict(int)
        self.fenced_for_block: dict[Thread, int] = defaultdict(int)
        self.fenced_for_device: dict[Thread, int] = defaultdict(int)
        self.races: set[tuple[Access, Access]] = set()

    def copy(self) -> "Model":
        other = Model()
        for name, value in vars(self).items():
            setattr(other, name, value.copy())
        return other

    def access(self, new: Access, touched: Iterable[Byte]) -> bool:
        """Returns whether it would race with some access, but for what orders the two."""
        own, earlier = 1 << len(self.accesses), 0
        for byte in touched:
            earlier |= self.users[byte]
            self.users[byte] |= own
        for old in members(earlier & ~self.past[new.thread]):
            if conflict(self.accesses[old], new):
                self.races.add((self.accesses[old], new))
        self.accesses.append(new)
        ordered = members(earlier & self.past[new.thread])
        self.past[new.thread] |= own
        return any(self.accesses[old].thread != new.thread and conflict(self.accesses[old], new)
                   for old in ordered)

    def meet(self, arriving: list[Thread], waiting: list[Thread]) -> None:
        self.pool(self.past, arriving, waiting)

    def meet_closely(self, group: list[Thread]) -> None:
        """At a warp function or the block's barrier, one thread's fence serves the others."""
        for sets in (self.past, self.fenced_for_block, self.fenced_for_device):
            self.pool(sets, group, group)

    @staticmethod
    def pool(sets: dict[Thread, int], givers: list[Thread], takers: list[Thread]) -> None:
        union = 0
        for each in givers:
            union |= sets[each]
        for each in takers:
            sets[each] |= union

    def fence(self, thread: Thread, for_device: bool) -> None:
        self.fenced_for_block[thread] = self.past[thread]
        if for_device:
            self.fenced_for_device[thread] = self.past[thread]

    def hand_over(self, senders_of: dict[Thread, list[Thread]], releases: bool) -> None:
        """Each receiver reads a flag after all its senders have written it."""
        news = dict.fromkeys(senders_of, 0)
        for receiver, senders in senders_of.items():
            for sender in senders:
                fenced = (self.fenced_for_block if sender.block == receiver.block
                          else self.fenced_for_device)
                news[receiver] |= self.past[sender] if releases else fenced[sender]
        for receiver in senders_of:
            self.past[receiver] |= news[receiver]
