#!/usr/bin/env python3
"""Runs $SPLITCHECK on the held-out readers, and prints which of them it catches.

Exits with 1 if a run gave no verdict or a right twin was accused. A missed fault is only a figure.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from held_out.adapter import READERS

ADAPTER = Path(__file__).resolve().with_name("adapter.py")
ROW = "{:<32}{:<12}{:>8}  {:<12}{:>12}"


@dataclass(frozen=True)
class Outcome:
    failed: bool | None  # None: the run gave no verdict.
    seconds: float
    kind: str = "-"
    shrunk_bytes: int | None = None


def check(splitcheck: str, adapter_args: list[str], seed: int, folder: Path) -> Outcome:
    """Runs in `folder`, which gets the saved cases and the report."""
    command = [splitcheck, "check", "--first", "--json", "--seed", str(seed)]
    command += ["--", "python3", str(ADAPTER), *adapter_args]
    folder.mkdir(parents=True, exist_ok=True)
    began = time.monotonic()
    run = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False)
    seconds = time.monotonic() - began
    (folder / "report.json").write_bytes(run.stdout)
    if run.returncode == 0:
        return Outcome(False, seconds)
    if run.returncode != 1:
        return Outcome(None, seconds, f"status {run.returncode}")
    failure = json.loads(run.stdout)["failures"][0]
    content = failure.get("content_hex")
    return Outcome(True, seconds, failure["kind"], None if content is None else len(content) // 2)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="the readers to run (all)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--right", action="store_true", help="run the right twins")
    parser.add_argument("--out", type=Path, help="keep each reader's cases and report here")
    args = parser.parse_args()
    if unknown := [name for name in args.names if name not in READERS]:
        parser.error(f"no such reader: {', '.join(unknown)}")
    splitcheck = shutil.which(os.environ.get("SPLITCHECK", "splitcheck"))
    if splitcheck is None:
        parser.error("set SPLITCHECK to the path of the splitcheck command")

    failed, passed = ("accused", "passed") if args.right else ("caught", "missed")
    words = {True: failed, False: passed, None: "no verdict"}
    verdicts = []
    print(ROW.format("reader", "result", "seconds", "kind", "shrunk bytes"), flush=True)
    with tempfile.TemporaryDirectory(prefix="held-out-") as scratch:
        for name in args.names or READERS:
            adapter_args = [name, "--right"] if args.right else [name]
            folder = (args.out or Path(scratch)) / name
            outcome = check(os.path.abspath(splitcheck), adapter_args, args.seed, folder)
            verdicts.append(outcome.failed)
            size = "-" if outcome.shrunk_bytes is None else outcome.shrunk_bytes
            cells = name, words[outcome.failed], f"{outcome.seconds:.1f}", outcome.kind, size
            print(ROW.format(*cells), flush=True)
    print(
        f"{verdicts.count(True)} of {len(verdicts)} {failed} with seed {args.seed};",
        f"{verdicts.count(None)} gave no verdict.",
    )
    return int(None in verdicts or (args.right and True in verdicts))


if __name__ == "__main__":
    sys.exit(main())
