"""Times splitcheck and its peers in turn, checks that their results agree, and prints ratios.

The exit status is 1 if a result is wrong. A missed target is only marked.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import checking
import defects
import growth
import python_readers
import reading
from measure import Bench, DisagreementError

SECTIONS: dict[str, Callable[[Bench], None]] = {
    "library": reading.library,
    "command": reading.command,
    "formats": reading.formats,
    "codecs": reading.codecs,
    "start": reading.start,
    "growth": growth.growth,
    "exhaustive": checking.exhaustive,
    "searches": checking.searches,
    "check-file": checking.check_file,
    "adapters": checking.adapters,
    "hadoop": defects.hadoop,
    "engines": defects.engines,
    "python": python_readers.caught,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/compare", description=__doc__)
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS) + " (all)"
    )
    parser.add_argument(
        "--mb", type=int, default=512, help="a plain file's size; growth takes ten times this (512)"
    )
    parser.add_argument("--rounds", type=int, default=5, help="runs to take the median of (5)")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"there is no section {min(unknown)}")
    if min(arguments.mb, arguments.rounds) < 1:
        parser.error("--mb and --rounds must be at least 1")

    os.environ |= {"SPLITCHECK_BENCH_MB": str(arguments.mb), "LC_ALL": "C"}
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), arguments.mb, arguments.rounds)
        try:
            for name in arguments.sections or SECTIONS:
                SECTIONS[name](bench)
        except (DisagreementError, subprocess.CalledProcessError) as error:
            sys.exit(f"bench/compare: {error}")


if __name__ == "__main__":
    main()
