"""How time and memory grow, on usual files and on awkward ones."""

import bz2
import gzip
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from measure import Bench, Command, expect, heading, output_of, row

LINE = b"x" * 99 + b"\n"
CHUNK = 4_000_000

# Makes a path of the given scale, and returns its records and the flags to read it with.
Maker = Callable[[Path, int], tuple[int, list[str]]]


def write_repeated(path: Path, piece: bytes, count: int) -> None:
    at_once = max(CHUNK // len(piece), 1)
    with path.open("wb") as file:
        for done in range(0, count, at_once):
            file.write(piece * min(at_once, count - done))
        file.flush()
        os.fsync(file.fileno())


def repeated(piece: bytes, *flags: str) -> Maker:
    """One record for each piece."""

    def make(path: Path, count: int) -> tuple[int, list[str]]:
        write_repeated(path, piece, count)
        return count, list(flags)

    return make


def one_line(path: Path, size: int) -> tuple[int, list[str]]:
    write_repeated(path, b"x", size)
    return 1, ["--split-size", str(size // 1000)]


def run_of_delimiters(path: Path, count: int) -> tuple[int, list[str]]:
    write_repeated(path, b"||", count)
    return count, ["--delimiter", "||", "--split-size", str(count // 500 + 1)]


def small_files(path: Path, count: int) -> tuple[int, list[str]]:
    path.mkdir()
    for number in range(count):
        (path / str(number)).write_bytes(10 * LINE)
    return 10 * count, []


def growth(bench: Bench) -> None:
    heading(
        "A tenth of each size, and then all of it",
        *["Input", "Size", "`--count`, s", "`read`, s", "Growth in time", "`read`, peak MB"],
    )
    size = bench.megabytes * 1_000_000
    quoted = b'a,"' + LINE[:47] + b"\n" + LINE[:47] + b'"\n'
    shapes: list[tuple[str, int, str, Maker]] = [
        ("100-byte lines", size // 10, "lines", repeated(LINE)),
        (
            "Quoted rows, `--jobs 2`",
            size // 10,
            "rows",
            repeated(quoted, "--quote", '"', "--jobs", "2"),
        ),
        ("One line under 1,000 splits", size, "bytes", one_line),
        ("Only LFs", size, "lines", repeated(b"\n")),
        ("Only CRs", size, "lines", repeated(b"\r")),
        (r"Only the delimiter `\|\|`, 1,000 splits", size // 2, "records", run_of_delimiters),
        ("Splits of 100 bytes", 1_000_000, "splits", repeated(LINE, "--split-size", "100")),
        ("Files of 1 KB", 10_000, "files", small_files),
        ("gzip members", 100_000, "members", repeated(gzip.compress(LINE), "--codec", "gzip")),
        ("bzip2 streams", 100_000, "streams", repeated(bz2.compress(LINE), "--codec", "bzip2")),
    ]
    for name, scale, unit, make in shapes:
        small, large = (measure_shape(bench, make, one) for one in (scale // 10, scale))
        count, read, peak = (f"{a:.3g}, {b:.3g}" for a, b in zip(small, large, strict=True))
        row(name, f"{scale:,} {unit}", count, read, f"{large[1] / small[1]:.1f}x", peak)


def measure_shape(bench: Bench, make: Maker, scale: int) -> tuple[float, float, float]:
    """Seconds to count, seconds to print, and the peak megabytes."""
    folder = bench.folder / "shape"
    folder.mkdir()
    records, flags = make(folder / "input", scale)
    read: Command = ["splitcheck", "read", folder, *flags]
    count: Command = [*read, "--count"]
    expect(count, int(output_of(count)), records)
    count_seconds, read_seconds = bench.time(count, read)
    peak = bench.peak_megabytes(read)
    shutil.rmtree(folder)
    return count_seconds, read_seconds, peak
