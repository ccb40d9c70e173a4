"""How many faulty readers written in Python a default search catches."""

import importlib
import os
import statistics
import sys
from typing import Any

from defects import ROOT, report_of
from measure import Bench, Command, heading, judged, row


def project_module(name: str) -> Any:
    os.environ.setdefault("SPLITCHECK", "splitcheck")
    if str(ROOT) not in sys.path:
        sys.path += [str(ROOT), str(ROOT / "bench")]
    return importlib.import_module(name)


def adapters_by_set() -> dict[str, list[Command]]:
    """The tests list their faulty readers. Each adapter's last word is its fault."""
    mutants = project_module("properties.mutants.through_python_test")
    grammars = project_module("properties.formats.grammar.command_test")
    held_out = project_module("held_out.adapter")
    return {
        "Chunks, containers and several files": [[mutants.READERS, one] for one in mutants.FAULTY],
        "Grammars": [[grammars.HERE / "testdata/readers.py", *one[:2]] for one in grammars.FAULTS],
        "Held out": [[held_out.__file__, one] for one in held_out.READERS],
    }


def caught(bench: Bench) -> None:
    heading(
        "Faulty Python adapters in a default search",
        *["Readers", "Caught", "Target", "Median s", "Slowest s", "Missed"],
    )
    check: Command = [
        "splitcheck",
        "check",
        "--first",
        "--seed",
        "1",
        "--out",
        bench.folder / "out",
    ]
    python: Command = ["env", f"PYTHONPATH={ROOT / 'adapters/python'}", sys.executable, "-B"]
    for name, adapters in adapters_by_set().items():
        seconds, missed = [], []
        for adapter in adapters:
            if failures := report_of(check, "--", *python, *adapter)["failures"]:
                seconds.append(failures[0]["seconds_before"])
            else:
                missed.append(str(adapter[-1]))
        target = judged("99%", len(seconds) >= 0.99 * len(adapters))
        count = f"{len(seconds)} of {len(adapters)}"
        row(name, count, target, statistics.median(seconds), max(seconds), ", ".join(missed))
