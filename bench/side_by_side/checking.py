"""The harness's own speed."""

import contextlib
import json
import statistics
import subprocess
import time
from pathlib import Path

from measure import Bench, Command, expect, heading, judged, output_of, probe_status, row
from reading import printing


def exhaustive(_: Bench) -> None:
    print("\n### The exhaustive stage\n\n```")
    print(output_of(["search_bench", "exhaustive"]).rpartition("\n\n")[2] + "```", flush=True)


def check_file(bench: Bench) -> None:
    heading(
        "`check --file`, at its ten split sizes",
        *["Work", "s", "Ten of `read` and one pass of the model, s", "Ratio", "Target"],
    )
    for work in ["lines-12", "lines-100", "lines-2000"]:
        model_speed = bench.time_library(work, "model")["model"]
        with bench.input(work) as file:
            check, read = bench.time(["splitcheck", "check", "--file", file.path], printing(file))
        floor = 10 * read + file.size / model_speed / 1e9
        row(work, check, floor, f"{check / floor:.2f}x", judged("1.2x", check <= 1.2 * floor))


def searches(bench: Bench) -> None:
    heading(
        "A default search of a right reader in process, on one thread",
        *["Reader", "Million split reads a second", "Over text's", "Target"],
    )
    speeds = {}
    for reader in ["right-earlier", "right-jsonl", "right-xml", "right-box-marker"]:
        check = ["splitcheck", "check", "--reader", reader, "--seed", "1", "--json"]
        report = json.loads(output_of([*check, "--budget", f"{bench.rounds}s"]))
        speeds[reader] = report["split_reads"] / report["seconds"]
        ratio = speeds[reader] / speeds["right-earlier"]
        row(reader, speeds[reader] / 1e6, f"{ratio:.2f}x", judged("0.5x", ratio >= 0.5))


def adapters(bench: Bench) -> None:
    heading(
        "Driving one adapter through a default search, once it has started",
        *["Adapter", "Its wait for requests, over its time at work", "Target"],
    )
    for name in ["beam", "hadoop"]:
        if probe_status(name) != 0:
            row(name, "does not start", "")
            continue
        # Known faults are passed over, as in CI.
        check: Command = ["splitcheck", "check", "--reader", name, "--known", name, "--seed", "1"]
        check = [*check, "--jobs", "1", "--budget", f"{5 * bench.rounds}s"]
        idle = share_idle([*check, "--out", bench.folder / "out"])
        added = idle / (1 - idle)
        row(name, f"{added:.1%}", judged("Under 10%", added < 0.1))


def share_idle(check: Command) -> float:
    """How often a check's adapter is seen blocked on its input, from the first time that it is."""
    samples: list[bool] = []
    with subprocess.Popen(check, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            time.sleep(0.01)
            with contextlib.suppress(OSError):  # A thread has ended.
                samples.append(
                    any(
                        "pipe_read" in thread.read_text()
                        for children in Path(f"/proc/{process.pid}/task").glob("*/children")
                        for child in children.read_text().split()
                        for thread in Path(f"/proc/{child}/task").glob("*/wchan")
                    )
                )
    expect(f"whether {check} reached a verdict", process.returncode in (0, 1, 4), True)
    expect("whether the kernel shows where a thread waits", any(samples), True)
    return statistics.mean(samples[samples.index(True) :])
