"""Teaches gdb about CUDA threads. `waste --gdb` loads it.

A CUDA thread is a fiber, which gdb knows nothing of. The runtime lists its blocks and their threads
in memory (Debugger.h), and this script builds on that list:

- To look at a thread that waits, an unwinder makes its innermost frame the caller of the real one.
  No register changes, so the program goes on as if nothing had happened.
- A thread that has not started has no frames, so the program runs until it does.
- While one thread steps, each breakpoint gets a condition that the other threads fail.
"""

import itertools
import os
import re
import struct
from typing import Any, Callable, Iterable, Iterator, NamedTuple, Optional

import gdb
import gdb.unwinder

VERSION = 1
NOT_STARTED, RUNNING, FINISHED = range(3)
HEADERS = os.path.normpath(os.path.join(os.path.dirname(__file__), "..", "..", "include"))
RUNTIME_LIBRARY = re.compile(r"/(libwastecc_|libboost_context)[^/]*$")
STEP_COMMANDS = ["next", "step", "finish", "until", "advance"]

Index = tuple[int, ...]


def read(address: int, layout: str) -> tuple[int, ...]:
    memory = gdb.selected_inferior().read_memory(address, struct.calcsize(layout))
    return struct.unpack(layout, memory)


def written(index: Index) -> str:
    return "(" + ",".join(map(str, index)) + ")"


def number_of(index: Index, shape: Index) -> int:
    return (index[2] * shape[1] + index[1]) * shape[0] + index[0]


def index_of(number: int, shape: Index) -> Index:
    return number % shape[0], number // shape[0] % shape[1], number // (shape[0] * shape[1])


# What the runtime shows.


class Place(NamedTuple):
    pc: int
    sp: int
    fp: int


class Thread(NamedTuple):
    kernel: str
    block: Index
    thread: Index

    def __str__(self) -> str:
        return f"kernel '{self.kernel}', block {written(self.block)}, thread {written(self.thread)}"


class Block:
    def __init__(self, record: int):
        self.next, name, state, self.threads, self.host_thread = read(record, "5Q")
        text = gdb.Value(name).cast(gdb.lookup_type("char").pointer())
        self.kernel: str = text.string("utf-8", "replace")
        facts = read(state, "12I")
        self.index, self.shape, self.grid, self.latest = (facts[i:i + 3] for i in range(0, 12, 3))

    def thread(self, index: Index) -> Thread:
        return Thread(self.kernel, self.index, index)

    def places(self) -> list[Place]:
        if not self.threads:
            raise gdb.GdbError(f"Kernel '{self.kernel}' runs a warp at a time; build it with -G.")
        words = read(self.threads, f"{3 * self.shape[0] * self.shape[1] * self.shape[2]}Q")
        return [Place(*words[i:i + 3]) for i in range(0, len(words), 3)]


def live_blocks() -> list[Block]:
    try:
        version, record = read(int(gdb.parse_and_eval("(long)&__wasteDebugState")), "2Q")
    except gdb.error:
        return []
    if version != VERSION:
        raise gdb.GdbError("This program uses the runtime of another version of wastecc.")
    blocks: list[Block] = []
    while record:
        blocks.insert(0, Block(record))
        record = blocks[0].next
    return blocks


def running_block() -> Optional[Block]:
    host = gdb.selected_thread()
    return next((each for each in live_blocks() if host and each.host_thread == host.ptid[1]), None)


def running_thread() -> Optional[Thread]:
    block = running_block()
    return block.thread(block.latest) if block and block.threads else None


# Frames.


def frames() -> Iterator[Any]:
    frame = gdb.newest_frame()
    while frame:
        yield frame
        frame = frame.older()


def is_in_runtime(frame: Any) -> bool:
    return bool(RUNTIME_LIBRARY.search(gdb.solib_name(frame.pc()) or ""))


def is_users(frame: Any) -> bool:
    source = frame.find_sal().symtab
    is_system = re.search(r"/(libc|libstdc\+\+|libgcc_s)\.so", gdb.solib_name(frame.pc()) or "")
    return bool(source and not is_system and not is_in_runtime(frame) and
                not source.fullname().startswith((HEADERS + "/", "/usr/include/")))


def kernel_frames() -> list[Any]:
    """Those of the CUDA thread in focus, without the code that unpacks the kernel's arguments."""
    chain = list(frames())
    if focus.waiting:
        chain = list(itertools.dropwhile(lambda each: each.pc() != focus.place.pc, chain))
    last_of_runtime = max((i for i, each in enumerate(chain) if is_in_runtime(each)), default=-1)
    while last_of_runtime >= 0 and is_in_runtime(chain[last_of_runtime]):
        last_of_runtime -= 1
    own = [each for each in chain[:max(last_of_runtime, 0)] if not is_in_runtime(each)]
    return own or chain[last_of_runtime:last_of_runtime + 1]


def users_frame() -> Optional[Any]:
    return next(filter(is_users, kernel_frames() if running_block() else frames()), None)


class FrameId(NamedTuple):
    sp: Any
    pc: Any


class Focus(gdb.unwinder.Unwinder):  # type: ignore[misc]
    """Splices the frames of a waiting thread on to the innermost real one."""

    def __init__(self) -> None:
        super().__init__("CUDA thread in focus")
        self.waiting: Optional[Thread] = None
        self.place = Place(0, 0, 0)
        self.real = (0, 0)

    def __call__(self, frame: Any) -> Any:
        if not self.waiting:
            return None
        pc, sp = frame.read_register("pc"), frame.read_register("sp")
        if (int(pc), int(sp)) != self.real:
            return None
        # gdb stops unwinding at a caller whose stack lies below that of its callee.
        info = frame.create_unwind_info(FrameId(gdb.Value(self.place.sp).cast(sp.type), pc))
        is_arm = frame.architecture().name() == "aarch64"
        names = ["pc", "sp", "x29"] if is_arm else ["rip", "rsp", "rbp"]
        for name, value in zip(names, self.place):
            info.add_saved_register(name, gdb.Value(value).cast(frame.read_register(name).type))
        return info

    def move(self, thread: Optional[Thread], place: Place = Place(0, 0, 0)) -> None:
        if not thread and not self.waiting:
            return
        if thread and not self.waiting:
            newest = gdb.newest_frame()
            self.real = (int(newest.read_register("pc")), int(newest.read_register("sp")))
        self.waiting, self.place = thread, place
        gdb.invalidate_cached_frames()

    def look_at(self, thread: Thread, place: Place) -> None:
        self.move(None if place.pc == RUNNING else thread, place)

    def thread(self) -> Optional[Thread]:
        return self.waiting or running_thread()


class HideRuntime:
    name, priority, enabled = "CUDA runtime", 100, True

    def filter(self, decorated: Iterable[Any]) -> Iterable[Any]:
        shown = kernel_frames() if running_block() else None
        return (each for each in decorated if not shown or each.inferior_frame() in shown)


# Running on.


class Trap(gdb.Breakpoint):  # type: ignore[misc]
    """A breakpoint of the script's own, which stops without a word."""

    def __init__(self, location: str, condition: Callable[[], bool]):
        super().__init__(location, internal=True)
        self.silent = True
        self.holds = condition
        self.was_hit = False

    def stop(self) -> bool:
        self.was_hit = self.holds()
        return self.was_hit


class Stepper(gdb.Function):  # type: ignore[misc]
    """Return whether the CUDA thread that is running is the one that is being stepped."""

    def __init__(self) -> None:
        super().__init__("_cuda_is_stepping")
        self.thread: Optional[Thread] = None
        self.conditions: dict[Any, Optional[str]] = {}
        self.is_travelling = False

    def invoke(self) -> bool:
        return not self.is_travelling and running_thread() in (self.thread, None)

    def keep_to(self, thread: Optional[Thread]) -> None:
        self.thread = thread
        for each in gdb.breakpoints():
            if each.visible and each.type == gdb.BP_BREAKPOINT and each not in self.conditions:
                own = self.conditions[each] = each.condition
                set_condition(each, "$_cuda_is_stepping()" + (f" && ({own})" if own else ""))

    def release(self) -> None:
        self.thread = None
        while self.conditions:
            each, own = self.conditions.popitem()
            if each.is_valid():
                set_condition(each, own or "")

    def run_until(self, location: str, condition: Callable[[], bool]) -> None:
        """Passes the user's breakpoints. Fails if a finding or the program's end comes first."""
        trap = Trap(location, condition)
        self.keep_to(None)
        self.is_travelling = True
        try:
            gdb.execute("continue")
        finally:
            self.is_travelling = False
            self.release()
            was_hit = trap.was_hit
            trap.delete()
        if not was_hit:
            raise gdb.GdbError("The program stopped before that CUDA thread had its turn.")


def set_condition(breakpoint_: Any, condition: str) -> None:
    gdb.execute(f"condition {'-force ' if condition else ''}{breakpoint_.number} {condition}",
                to_string=True)


def run_to_start(wanted: Thread) -> None:
    def is_wanted_block() -> bool:
        block = running_block()
        return block is not None and block.thread(wanted.thread) == wanted

    kernel = kernel_frames()[-1].function()
    if not kernel:
        raise gdb.GdbError("No CUDA thread is inside the kernel here.")
    start = f"-source '{kernel.symtab.fullname()}' -function '{kernel.name}'"
    if not any(block.thread(wanted.thread) == wanted for block in live_blocks()):
        stepper.run_until("__wasteDebugBlock", is_wanted_block)
    stepper.run_until(start, lambda: running_thread() == wanted)


def before_step() -> None:
    """gdb steps the innermost real frame, so the thread in focus must be the one that runs."""
    frame = users_frame() if gdb.selected_thread() else None
    if not frame:
        return
    thread = focus.thread()
    if focus.waiting or is_in_runtime(gdb.newest_frame()):
        stack = frame.read_register("sp")
        stepper.run_until(f"*{frame.pc()}", lambda: bool(
            gdb.newest_frame().read_register("sp") == stack and running_thread() == thread))
    if thread:
        stepper.keep_to(thread)


def show_position() -> None:
    if frame := users_frame():
        frame.select()
    gdb.execute("frame")


# Commands.


def block_in_focus() -> Block:
    block = running_block()
    if not block:
        raise gdb.GdbError("No kernel is running here.")
    if waiting := focus.waiting:
        return next(each for each in live_blocks() if each.thread(waiting.thread) == waiting)
    return block


def print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in rows:
        gdb.write("  ".join(map(str.ljust, row, widths)).rstrip() + "\n")


def info_kernels(_: str) -> None:
    """List the kernels that are running, with the shapes of their launches."""
    blocks, here = live_blocks(), running_block()
    if not blocks:
        raise gdb.GdbError("No kernel is running.")
    rows = [["", "Kernel", "GridDim", "BlockDim", "Blocks in flight"]]
    for (kernel, grid, shape), group in itertools.groupby(
            blocks, lambda each: (each.kernel, each.grid, each.shape)):
        rows.append(["*" if here and here.kernel == kernel else "", kernel, written(grid),
                     written(shape), " ".join(written(each.index) for each in group)])
    print_table(rows)


def describe(thread: Thread, place: Place) -> tuple[str, str]:
    if place.pc in (NOT_STARTED, FINISHED):
        return "not started" if place.pc == NOT_STARTED else "finished", ""
    focus.look_at(thread, place)
    frame = users_frame()
    line = frame.find_sal() if frame else None
    return ("running" if place.pc == RUNNING else "waiting",
            f"{os.path.basename(line.symtab.filename)}:{line.line}" if line else "")


def info_threads(_: str) -> None:
    """List the threads of the blocks in flight, in runs that are at the same line."""
    kernel, chosen = block_in_focus().kernel, focus.thread()
    before, level = (focus.waiting, focus.place), gdb.selected_frame().level()
    rows = [["", "BlockIdx", "ThreadIdx", "To", "Count", "State", "Line"]]
    try:
        for block in (each for each in live_blocks() if each.kernel == kernel):
            threads = [(block.thread(index_of(number, block.shape)), place)
                       for number, place in enumerate(block.places())]
            for (is_chosen, state), group in itertools.groupby(
                    threads, lambda each: (each[0] == chosen, describe(*each))):
                run = [written(thread.thread) for thread, _ in group]
                rows.append(["*" if is_chosen else "", written(block.index), run[0], run[-1],
                             str(len(run)), *state])
    finally:
        focus.move(*before)
        next(itertools.islice(frames(), level, None)).select()
    print_table(rows)


def parse_index(what: str, text: str, shape: Index) -> Index:
    parts = [part.strip() for part in text.strip().removeprefix("(").removesuffix(")").split(",")]
    if len(parts) > 3 or not all(map(str.isdecimal, parts)):
        raise gdb.GdbError(f"Write a {what} like (5,0,0), or like 5.")
    index = (*map(int, parts), 0, 0)[:3]
    if any(at >= size for at, size in zip(index, shape)):
        raise gdb.GdbError(f"There is no {what} {written(index)}; the shape is {written(shape)}.")
    return index


def switch_to(wanted: Thread, here: Block) -> None:
    block = next((each for each in live_blocks() if each.thread(wanted.thread) == wanted), None)
    if block:
        place = block.places()[number_of(wanted.thread, block.shape)]
    else:
        is_past = number_of(wanted.block, here.grid) < number_of(here.index, here.grid)
        place = Place(FINISHED if is_past else NOT_STARTED, 0, 0)
    if place.pc == FINISHED:
        raise gdb.GdbError(f"Thread {written(wanted.thread)} of block {written(wanted.block)} has "
                           "finished. Run again, with a breakpoint that has a condition.")
    if place.pc == NOT_STARTED:
        gdb.write("[Running until that thread starts]\n")
        run_to_start(wanted)
    else:
        focus.look_at(wanted, place)
    announce()
    show_position()


def cuda(argument: str) -> None:
    """Show or change the CUDA thread in focus.
Usage: cuda [block (X,Y,Z)] [thread (X,Y,Z)]
If the thread has not started, the program runs until it does, past any breakpoint."""
    here = block_in_focus()
    here.places()
    chosen = focus.thread()
    assert chosen
    before, *parts = re.split(r"(kernel|block|thread)", argument)
    if before.strip():
        raise gdb.GdbError("Usage: cuda [block (X,Y,Z)] [thread (X,Y,Z)]")
    asked = {what: text for what, text in zip(parts[::2], parts[1::2]) if text.strip()}
    if "kernel" in asked:
        raise gdb.GdbError("Each kernel runs on a host thread; choose one with 'thread'.")
    if not asked:
        gdb.write(f"[CUDA {chosen}]\n")
        return
    block = parse_index("block", asked.get("block", written(chosen.block)), here.grid)
    thread = parse_index("thread", asked.get("thread", written(chosen.thread)), here.shape)
    switch_to(Thread(here.kernel, block, thread), here)


def add_command(name: str, action: Callable[[str], None], is_prefix: bool = False) -> None:
    members = {"__doc__": action.__doc__, "invoke": lambda self, text, _: action(text)}
    type("Command", (gdb.Command,), members)(name, gdb.COMMAND_STATUS, gdb.COMPLETE_NONE, is_prefix)


def info_cuda(_: str) -> None:
    """Show the state of CUDA kernels."""
    raise gdb.GdbError("Try 'info cuda kernels' or 'info cuda threads'.")


# Events.


def announce() -> None:
    global announced
    if thread := focus.thread():
        gdb.write(f"[CUDA {thread}]\n")
    announced = thread


def on_stop(event: Any) -> None:
    stepped = stepper.thread
    stepper.release()
    if any(each is finding_trap for each in getattr(event, "breakpoints", [])):
        gdb.write("\nStopped at a finding.\n")
        announce()
        show_position()
    elif stepped and stepped == running_thread() and not any(map(is_users, frames())):
        gdb.write("[The CUDA thread has finished]\n")
    elif not stepper.is_travelling and focus.thread() != announced:
        announce()


def on_library(event: Any) -> None:
    global finding_trap
    if not finding_trap and event.new_objfile.filename.endswith("/libwastecc_runtime.so"):
        finding_trap = Trap("__wasteDebugFinding", lambda: True)


def spare_launch_stubs(breakpoint_: Any) -> None:
    """The host's stub of a kernel has the kernel's name, and no debug information."""
    def has_source(location: Any) -> bool:
        try:
            return bool(gdb.block_for_pc(location.address).function)
        except (RuntimeError, AttributeError):
            return False

    locations = getattr(breakpoint_, "locations", [])
    if len(locations) > 1 and any(map(has_source, locations)):
        for location in locations:
            if location.enabled and not has_source(location):
                location.enabled = False


focus = Focus()
stepper = Stepper()
announced: Optional[Thread] = None
finding_trap: Optional[Trap] = None

gdb.unwinder.register_unwinder(None, focus, replace=True)
gdb.frame_filters[HideRuntime.name] = HideRuntime()
gdb.events.stop.connect(on_stop)
gdb.events.cont.connect(lambda _: focus.move(None))
gdb.events.exited.connect(lambda _: focus.move(None))
gdb.events.before_prompt.connect(stepper.release)
gdb.events.new_objfile.connect(on_library)
gdb.events.breakpoint_created.connect(spare_launch_stubs)
gdb.events.breakpoint_modified.connect(spare_launch_stubs)

add_command("cuda", cuda)
add_command("info cuda", info_cuda, is_prefix=True)
add_command("info cuda kernels", info_kernels)
add_command("info cuda threads", info_threads)
for command in STEP_COMMANDS:
    gdb.execute(f"define hook-{command}\npython before_step()\nend")
