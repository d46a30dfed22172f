"""A pytest plug-in that fails the test which drew a finding, in the phase that drew it."""

import ctypes
import os
from typing import Any, Generator, List

import pytest

Receiver = ctypes.CFUNCTYPE(None, ctypes.c_char_p)


def take_failures() -> str:
    """Waits for queued kernels. What it returns no longer fails the process."""
    try:
        runtime = ctypes.CDLL("libwastecc_runtime.so", mode=os.RTLD_NOLOAD)
    except OSError:  # Nothing has used CUDA yet.
        return ""
    texts: List[bytes] = []
    runtime["__wasteTakeFailures"](Receiver(texts.append))
    return b"".join(texts).decode(errors="replace").rstrip()


pending: List[str] = []


@pytest.hookimpl(hookwrapper=True, trylast=True)
def finish_phase() -> Generator[None, Any, None]:
    """Runs the phase's kernels while its output is still being captured."""
    raised = (yield).excinfo
    if not raised or raised[0] is not KeyboardInterrupt:
        pending.append(take_failures())


pytest_runtest_setup = pytest_runtest_call = pytest_runtest_teardown = finish_phase


def fail_for_findings(report: Any) -> None:
    text = "\n".join(filter(None, [*pending, take_failures()]))
    pending.clear()
    if text:
        # What a test raises is often only the error that the finding caused.
        report.longrepr = f"{text}\n\n{report.longreprtext}" if report.failed else text
        report.outcome = "failed"


@pytest.hookimpl(hookwrapper=True, trylast=True)
def pytest_runtest_makereport(call: Any) -> Generator[None, Any, None]:
    """As the innermost wrapper, this lets xfail see the failure."""
    report = (yield).get_result()
    fail_for_findings(report)
    if report.failed and call.excinfo is None:
        call.excinfo = pytest.raises(pytest.fail.Exception, pytest.fail, report.longrepr)


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report() -> Generator[None, Any, None]:
    fail_for_findings((yield).get_result())
