"""The `set cuda` commands with which scripts for cuda-gdb begin."""

import gdb

# These tune a GPU's debugger, or ask for what happens anyway: gdb stops at each finding.
WITHOUT_EFFECT = [
    "api_failures", "coalescing", "context_events", "kernel_events", "kernel_events_depth",
    "launch_blocking", "memcheck", "notify", "single_stepping_optimizations",
    "software_preemption", "value_extrapolation",
]


class SetCuda(gdb.Command):  # type: ignore[misc]
    """Take a setting of cuda-gdb's that needs no effect here."""

    def invoke(self, argument: str, _from_terminal: bool) -> None:
        words = argument.split() or [""]
        if words[0] in WITHOUT_EFFECT or words == ["break_on_launch", "none"]:
            return
        advice = "; use 'break KERNEL'" if words[0] == "break_on_launch" else ""
        raise gdb.GdbError(f"'set cuda {words[0]}' is not supported by wastecc{advice}")


SetCuda("set cuda", gdb.COMMAND_SUPPORT)
