"""Times the structure-aware mutator against libFuzzer's own, on each faulty reader.

Run it in a checkout, after `ci/build fuzz splitcheck fuzz_named_reader`. Both start from no corpus.
"""

import argparse
import os
import re
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path

BIN = Path("build/fuzz/bin")


def faulty_readers() -> list[str]:
    listing = subprocess.check_output([BIN / "splitcheck", "check", "--reader", "list"], text=True)
    return [line.split()[0] for line in listing.split("Faulty readers:\n")[1].splitlines()]


def cost_to_catch(reader: str, seed: int, seconds: int, bytes_only: bool) -> tuple[float, float]:
    """Executions and CPU seconds, or infinity for both if the reader survives."""
    settings = {"SPLITCHECK_FUZZ_READER": reader, "ASAN_OPTIONS": "symbolize=0"}
    if bytes_only:
        settings["SPLITCHECK_BYTES_ONLY"] = "1"
    flags = [
        f"-seed={seed}",
        "-max_len=1024",
        "-timeout=1",
        "-print_final_stats=1",
    ]
    before = os.times()
    with tempfile.TemporaryDirectory() as scratch:
        done = subprocess.run(
            [
                (BIN / "fuzz_named_reader").resolve(),
                "-len_control=100",
                "-entropic_scale_per_exec_time=1",
                *flags,
            ],
            cwd=scratch,
            env=os.environ | settings,
            capture_output=True,
            check=False,
            # CPU time, so that a busy machine gives the same figures.
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds)),
        )
    after = os.times()
    executions = re.search(rb"number_of_executed_units: (\d+)", done.stderr)
    if done.returncode == 0 or not executions:
        return float("inf"), float("inf")
    spent = after.children_user + after.children_system
    return int(executions[1]), spent - before.children_user - before.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument(
        "--seconds", type=int, default=2, help="of CPU, before giving up on a reader"
    )
    arguments = parser.parse_args()

    print(f"{'medians':<32}{'structured':>22}{'bytes only':>22}")
    times: list[tuple[float, ...]] = []
    for reader in faulty_readers():
        medians = []
        for bytes_only in (False, True):
            seeds = range(1, arguments.seeds + 1)
            costs = [cost_to_catch(reader, seed, arguments.seconds, bytes_only) for seed in seeds]
            medians.append([statistics.median(column) for column in zip(*costs, strict=True)])
        cells = "".join(f"{runs:>9.0f} runs {seconds:5.2f} s" for runs, seconds in medians)
        print(f"{reader:<32}{cells}", flush=True)
        times.append(tuple(seconds for _, seconds in medians))

    for side, name in enumerate(("structured", "bytes only")):
        caught = sum(pair[side] < float("inf") for pair in times)
        wins = sum(1.5 * pair[side] < pair[1 - side] for pair in times)
        print(f"{name}: caught {caught} of {len(times)}; over 1.5x faster on {wins}")


if __name__ == "__main__":
    main()
