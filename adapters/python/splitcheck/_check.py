"""`check`: the command's own search, on a function."""

import os
import re
import shlex
import sys
import threading
from typing import Any

from ._command import command_path
from ._reader import Function
from ._serve import adapter_for

# The keywords that describe the reader. Every other one is a flag, which the command checks.
_SERVE_KEYWORDS = frozenset(
    """batch codecs counted dialect digests drive dynamic_split empty_chunks filters grammar hidden
    huge_files name offsets options ordered past_end resume settings several_files short_reads
    suffix tuning whole_characters write writes""".split()  # noqa: SIM905
)
_FLAGS_IN_ENVIRONMENT = ("seed", "budget", "out", "known", "timeout")
_DURATIONS = ("budget", "timeout")
_BAD_USAGE = 2


class CheckFailed(AssertionError):
    """The verdict was not a pass. The message is the report; `status` is the command's."""

    __module__ = "splitcheck"

    def __init__(self, report: str, status: int = 1) -> None:
        super().__init__(report)
        self.report = report
        self.status = status


def _text(value: object) -> str:
    if isinstance(value, bytes):
        return "".join(f"\\x{byte:02x}" for byte in value)
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def _words(name: str, value: Any) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if value is None or isinstance(value, bool):
        return [flag] if value else []
    if isinstance(value, (list, tuple)):
        return [word for item in value for word in _words(name, item)]
    if isinstance(value, dict):
        return [word for key in value for word in (flag, f"{key}={_text(value[key])}")]
    if name in _DURATIONS and isinstance(value, (int, float)):
        return [flag, f"{value:f}s"]
    return [flag, _text(value)]


def _arguments(given: dict[str, Any]) -> list[str]:
    from_environment = {
        name: value
        for name in _FLAGS_IN_ENVIRONMENT
        if (value := os.environ.get(f"SPLITCHECK_{name.upper()}"))
    }
    flags = from_environment | {name: value for name, value in given.items() if value is not None}
    words = []
    if "file" not in flags:
        flags = {"seed": 1, "first": "budget" not in from_environment} | flags
        words = _words("regressions", os.environ.get("SPLITCHECK_REGRESSIONS") or None)
    if flags.get("seed") == "random":
        del flags["seed"]
    return words + [word for name, value in flags.items() for word in _words(name, value)]


def _with_test_as_replay(report: str) -> str:
    """The command can only name the relay, which is of no use without the test."""
    if test := os.environ.get("PYTEST_CURRENT_TEST"):
        rerun = [sys.executable, "-m", "pytest", test.rpartition(" ")[0]]
    else:
        rerun = [sys.executable, *sys.orig_argv[1:]]
    return re.sub(
        r"(?m)^(  case +(.+)\n  replay +).*",
        lambda line: f"{line[1]}SPLITCHECK_REGRESSIONS={shlex.quote(line[2])} {shlex.join(rerun)}",
        report,
    )


def check(read: Function, *, in_process: bool | None = None, **keywords: Any) -> str:
    """Searches for a file and a split, or a chunking, that `read` gets wrong.

    `read` and the keywords that describe it are as for `serve`. Other keywords are the flags of
    `splitcheck check`, such as budget="1s", seed=7 or known="known.json".

    Returns the report of a pass. Any other verdict raises CheckFailed, and bad usage ValueError.

    The reader runs in a fork, unless `in_process` is set or other Python threads are running.
    """
    __tracebackhide__ = True
    # An adapter that only serves starts sooner without these.
    from ._forked import ForkedServer
    from ._host import Server, run_command
    from ._in_process import InProcessServer

    if in_process is None:
        setting = os.environ.get("SPLITCHECK_IN_PROCESS") or "0"
        if setting not in ("0", "1"):
            raise ValueError("SPLITCHECK_IN_PROCESS: it must be 0 or 1")
        # A fork has none of the other threads, so a right reader that waits for one would hang.
        in_process = setting == "1" or threading.active_count() > 1
    described = {name: keywords.pop(name) for name in _SERVE_KEYWORDS & keywords.keys()}
    adapter = adapter_for(read, **described)
    server: Server = ForkedServer(adapter)
    if in_process:
        server = InProcessServer(adapter)
    status, report = run_command([command_path(), "check", *_arguments(keywords)], server)
    if status == 0:
        return report
    if status == _BAD_USAGE:
        raise ValueError(report.strip())
    if not in_process and "hang:" in report and len(os.listdir("/proc/self/task")) > 1:
        report += (
            "The reader ran in a fork. If it needs a library's threads, set in_process=True.\n"
        )
    raise CheckFailed(_with_test_as_replay(report) or f"splitcheck ended with {status}", status)
