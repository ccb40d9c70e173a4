"""Makes inputs, times programs on them, and prints the comparisons."""

import json
import os
import statistics
import subprocess
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


class DisagreementError(Exception):
    """A contender's result is wrong, so its time means nothing."""


def expect(what: object, given: object, wanted: object) -> None:
    if given != wanted:
        raise DisagreementError(f"{what} gave {given}, not {wanted}")


def output_of(command: Command) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def probe_status(reader: str) -> int:
    probe = ["splitcheck", "probe", "--reader", reader]
    return subprocess.run(probe, capture_output=True, check=False).returncode


@dataclass(frozen=True)
class Digest:
    size: int
    crc: int


def digest_of(command: Command) -> Digest:
    """Sums up an output that is too large to keep."""
    size = crc = 0
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        while chunk := process.stdout.read(1 << 20):
            size += len(chunk)
            crc = zlib.crc32(chunk, crc)
    expect(f"the exit status of {command[0]}", process.returncode, 0)
    return Digest(size, crc)


@dataclass(frozen=True)
class Input:
    """One of reader_bench's files, and what was written to it."""

    path: Path
    records: int
    value_bytes: int
    size: int  # Decoded.


@dataclass(frozen=True)
class Bench:
    folder: Path
    megabytes: int
    rounds: int

    @contextmanager
    def input(self, work: str, suffix: str = "") -> Iterator[Input]:
        path = self.folder / (work + suffix)
        yield Input(path, **json.loads(output_of(["reader_bench", "--write", work, path])))
        path.unlink()

    def time(self, *commands: Command, rounds: int = 0) -> list[float]:
        """The median seconds of each whole process. They take turns, and print to /dev/null."""
        seconds: list[list[float]] = [[] for _ in commands]
        for _ in range(rounds or self.rounds):
            for command, times in zip(commands, seconds, strict=True):
                start = time.perf_counter()
                subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
                times.append(time.perf_counter() - start)
        return [statistics.median(times) for times in seconds]

    def peak_megabytes(self, command: Command) -> float:
        # A child of this process would count Python's memory as its own.
        report = self.folder / "peak"
        measured: Command = ["time", "--format=%M", "--output", report, *command]
        subprocess.run(measured, check=True, stdout=subprocess.DEVNULL)
        return int(report.read_text()) * 1024 / 1e6

    def time_library(self, work: str, contenders: str) -> dict[str, float]:
        """The median GB/s of reader_bench's contenders that match a pattern. It checks them."""
        report = self.folder / "report.json"
        command = [
            "reader_bench",
            f"--benchmark_filter=^{work}/({contenders})/",
            f"--benchmark_repetitions={self.rounds}",
            "--benchmark_enable_random_interleaving",
            "--benchmark_min_time=0.05",
            f"--benchmark_out={report}",
        ]
        status = subprocess.run(command, check=False, capture_output=True).returncode
        expect(f"the exit status of reader_bench on {work}", status, 0)
        speeds: dict[str, list[float]] = {}
        for run in json.loads(report.read_text())["benchmarks"]:
            if run["run_type"] == "iteration":
                speeds.setdefault(run["name"].split("/")[1], []).append(run["GB/s"])
        return {name: statistics.median(values) for name, values in speeds.items()}

    def time_hadoop(self, file: Input) -> float | None:
        """In GB/s, without the JVM's start. None if Hadoop is not installed."""
        jars = os.environ.get("SPLITCHECK_HADOOP_CLASSPATH")
        if not jars:
            return None
        program = Path(__file__).with_name("HadoopLines.java")
        java = ["java", "-XX:+UseSerialGC", "-Dslf4j.internal.verbosity=ERROR", "-cp", jars]
        records, size, seconds = output_of([*java, program, file.path, str(self.rounds)]).split()
        expect("Hadoop", (int(records), int(size)), (file.records, file.value_bytes))
        return file.size / float(seconds) / 1e9


def heading(title: str, *columns: str) -> None:
    """Starts a Markdown table."""
    print(f"\n### {title}\n")
    row(*columns)
    print("|" + "---|" * len(columns))


def row(*cells: object) -> None:
    texts = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("| " + " | ".join(texts) + " |", flush=True)


def comparison_heading(title: str) -> None:
    heading(title, "Work", "Ours", "GB/s", "Peer", "GB/s", "Ratio", "Target")


def compare(
    work: str, ours: str, speed: float, peer: str, peer_speed: float | None, target: float = 0
) -> None:
    """`target` is the least ratio of our speed to the peer's that is aimed at."""
    if peer_speed is None:
        row(work, ours, speed, peer, "not installed", "", "")
        return
    ratio = speed / peer_speed
    aim = judged(f"{target:g}x", ratio >= target) if target else ""
    row(work, ours, speed, peer, peer_speed, f"{ratio:.2f}x", aim)


def judged(target: str, met: bool) -> str:
    return target if met else f"{target}, **missed**"
