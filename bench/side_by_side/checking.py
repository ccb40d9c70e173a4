"""The harness's own speed."""

import os
import subprocess
import time
from pathlib import Path

from measure import Bench, Command, expect, heading, judged, output_of, row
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
        row(work, check, floor, f"{check / floor:.2f}x", judged("Within 2x", check <= 2 * floor))


def adapters(bench: Bench) -> None:
    heading(
        "Driving an adapter through a default search, once it has started",
        *["Adapter", "The harness's CPU time, s", "The rest of the run, s", "Added", "Target"],
    )
    for name in ["beam", "hadoop"]:
        probe = subprocess.run(
            ["splitcheck", "probe", "--reader", name], capture_output=True, check=False
        )
        if probe.returncode != 0:
            row(name, "does not start", "", "", "")
            continue
        # Known faults are passed over, as in CI. A run of one case shows what starting costs.
        known = Path(__file__).parents[2] / "adapters/engines/known" / f"{name}.json"
        check: Command = ["splitcheck", "check", "--reader", name, "--known", known, "--seed", "1"]
        check = [*check, "--out", bench.folder / "out"]
        own_start, start = own_and_whole_seconds([*check, "--cases", "1"])
        own, whole = own_and_whole_seconds([*check, "--budget", f"{5 * bench.rounds}s"])
        own, whole = own - own_start, whole - start
        added = own / (whole - own)
        row(name, own, whole - own, f"{added:.1%}", judged("Under 20%", added < 0.2))


def own_and_whole_seconds(check: Command) -> tuple[float, float]:
    """A check's CPU time without that of its children, and its elapsed time."""
    start = time.perf_counter()
    with subprocess.Popen(check, stdout=subprocess.DEVNULL) as process:
        # Only until it is reaped does the kernel keep its own time apart.
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        elapsed = time.perf_counter() - start
        user, system = Path(f"/proc/{process.pid}/stat").read_text().split()[13:15]
    expect(f"whether {check} reached a verdict", process.returncode in (0, 1, 4), True)
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK"), elapsed
