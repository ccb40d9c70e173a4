"""Runs `splitcheck check` as shards on Spark's executors, and merges their reports.

    spark-submit ci/spark-shards.py --shards 64 -- --budget 10m --reader beam

The command and the reader must be installed at the same place on the driver and every executor.
Failing cases are brought back to the driver. The exit status is that of `splitcheck merge`.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from pyspark import SparkConf, SparkContext

# A shard's report, or else "" and what it said; and the cases that it saved, by file name.
Outcome = tuple[str, str, dict[str, bytes]]


def run_shard(command: list[str], out: Path) -> Outcome:
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    except OSError as error:
        return "", f"{error}\n", {}
    if not done.stdout:
        return "", done.stderr, {}
    saved = [Path(one["case"] or "") for one in json.loads(done.stdout)["failures"]]
    cases = {path.name: path.read_bytes() for path in saved if path.name and path.parent == out}
    return done.stdout, done.stderr, cases


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--shards", type=int, help="how many (Spark's default parallelism)")
    parser.add_argument("--splitcheck", default="splitcheck", help="the command")
    parser.add_argument("--seed", type=int, default=random.getrandbits(32))
    parser.add_argument("--out", type=Path, default=Path("splitcheck-out"), help="for cases")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--junit", metavar="FILE")
    parser.add_argument("--html", metavar="FILE")
    parser.add_argument("check", nargs="*", help="arguments for `splitcheck check`, after --")
    arguments = parser.parse_args()
    if arguments.shards is not None and arguments.shards < 1:
        parser.error("--shards must be at least 1")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    out = arguments.out
    check = [arguments.splitcheck, "check", "--json", f"--seed={arguments.seed}", f"--out={out}"]
    with SparkContext(conf=SparkConf().setAppName("splitcheck")) as spark:
        count = arguments.shards or spark.defaultParallelism
        commands = [[*check, f"--shard={k + 1}/{count}", *arguments.check] for k in range(count)]
        outcomes = spark.parallelize(commands, count).map(lambda c: run_shard(c, out)).collect()

    for _, _, cases in outcomes:
        for name, content in cases.items():
            out.mkdir(parents=True, exist_ok=True)
            (out / name).write_bytes(content)
    merge = [arguments.splitcheck, "merge", *["--json"] * arguments.json]
    merge += [f"--{name}={path}" for name in ("junit", "html") if (path := vars(arguments)[name])]
    with tempfile.TemporaryDirectory() as folder:
        for k, (report, errors, _) in enumerate(outcomes, 1):
            if not report:
                print(f"shard {k}/{count} gave no report: {errors}", end="", file=sys.stderr)
                return 2
            merge.append(f"{folder}/{k}.json")
            Path(merge[-1]).write_text(report)
        return subprocess.run(merge, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
