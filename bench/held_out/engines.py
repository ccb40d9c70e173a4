"""Readers of lines and CSV that take several files or settings, or count by a shortcut."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice, pairwise

from held_out.reader import (
    LF_DIALECT,
    Reader,
    Request,
    Splits,
    after_line_end,
    lines_from,
)
from splitcheck import Refused

COMMENT_BUFFER = 2048
ROWS_TO_CHECK = 5
CELLS_FOR_THREADS = 5000


def by_size(records: Iterable[tuple[int, bytes]], size: int | None) -> Splits:
    """Deals records to splits by their offsets."""
    groups = groupby(records, lambda record: record[0] // size if size else 0)
    return [[record for _, record in group] for _, group in groups] or [[]]


def read_files(request: Request, fault: str) -> Splits:
    """Joins the files, without their headers, and splits the result."""
    joined = bytearray()
    header = to_skip = request.options.get("skip_header", 0)
    for data in request.files:
        if not data and fault == "files-stop-at-empty":
            break
        if fault != "files-header-once":
            to_skip = header
        offset = 0
        while to_skip and offset < len(data):
            offset, to_skip = after_line_end(data, offset), to_skip - 1
        joined += data[offset:]
        if joined and not joined.endswith(b"\n") and fault != "files-run-together":
            joined += b"\n"
    return by_size(lines_from(bytes(joined)), request.size)


def is_comment(line: bytes, request: Request) -> bool:
    prefix = request.settings.get("comment")
    return prefix is not None and line.startswith(prefix.encode())


def read_commented_ranges(request: Request, fault: str) -> Splits:
    splits = []
    for start, end in request.spans:
        first = after_line_end(request.data, start - 1) if start else 0
        records = []
        saved = b""  # What was under way when the buffer was last refilled.
        for offset, line in lines_from(request.data, first):
            if offset >= end:
                break
            if not is_comment(line, request):
                records.append(saved + line)
                saved = b""
            elif fault == "setting-comment-across-buffers":
                in_last_buffer = (offset + len(line) - first) % COMMENT_BUFFER
                saved += line[: max(0, len(line) - in_last_buffer)]
        splits.append(records)
    return splits


def read_commented(request: Request, _fault: str) -> Splits:
    lines = lines_from(request.data)
    return by_size(
        ((at, line) for at, line in lines if not is_comment(line, request)), request.size
    )


def count_commented(request: Request, fault: str) -> int:
    data = request.data
    if request.settings.get("comment") is None:
        return data.count(b"\n") + (data[-1:] not in (b"", b"\n"))
    lines = [line for _, line in lines_from(data) if not is_comment(line, request)]
    return len(lines) - (lines.count(b"") if fault == "counted-empty-lines" else 0)


def csv_rows(data: bytes, quote: bytes, start: int, end: int) -> Iterator[tuple[int, bytes]]:
    """The offset and bytes of each row, if `start` is outside quotes."""
    row_start, quoted = start, False
    for offset, line in lines_from(data, start):
        if offset >= end:
            break
        quoted ^= bool(quote and line.count(quote) % 2)
        if not quoted:
            yield row_start, data[row_start : offset + len(line)]
            row_start = offset + len(line) + 1
    if quoted:
        yield row_start, data[row_start:end]


def column_count(row: bytes, quote: bytes) -> int:
    if quote:
        row = re.sub(b"(?s)%s.*?%s" % (re.escape(quote), re.escape(quote)), b"", row)
    return row.count(b",") + 1


def read_threaded(request: Request, fault: str) -> Splits:
    """Cuts a large file at a row for each thread. A cut that finds no row is left out."""
    data, threads = request.data, request.settings.get("threads", 1)
    quote = request.options.get("quote", b"")
    if quote and data.count(quote) % 2:
        raise Refused("a quote is never closed")
    columns = next((column_count(row, quote) for _, row in csv_rows(data, quote, 0, len(data))), 0)

    def starts_row(offset: int) -> bool:
        if fault == "tuning-threads-guess-rows":
            sample = islice(csv_rows(data, quote, offset, len(data)), ROWS_TO_CHECK)
            return all(column_count(row, quote) == columns for _, row in sample)
        return not quote or data.count(quote, 0, offset) % 2 == 0

    cuts = {0, len(data)}
    if data.count(b"\n") * columns >= CELLS_FOR_THREADS:
        guesses = (after_line_end(data, len(data) * k // threads) for k in range(1, threads))
        cuts.update(filter(starts_row, guesses))
    rows = (row for span in pairwise(sorted(cuts)) for row in csv_rows(data, quote, *span))
    return by_size(rows, request.size)


FILES = {"drive": "size", "several_files": True, "dialect": LF_DIALECT}
COMMENTS = {"dialect": LF_DIALECT, "settings": {"comment": [None, "#"]}}

READERS = [
    Reader(
        "files-run-together",
        "https://github.com/dmlc/dmlc-core/pull/385",
        "A last line with no terminator joins the next file's first line.",
        FILES,
        read_files,
    ),
    Reader(
        "files-header-once",
        "https://github.com/embulk/embulk/pull/567",
        "The number of header lines to skip is not renewed for each file.",
        {**FILES, "options": ["skip_header"]},
        read_files,
    ),
    Reader(
        "files-stop-at-empty",
        "https://github.com/mdeinum/spring-batch-excel/issues/26",
        "An empty input, a sheet in the report and a file here, ends the whole read.",
        FILES,
        read_files,
    ),
    Reader(
        "setting-comment-across-buffers",
        "https://github.com/JoshClose/CsvHelper/issues/444",
        "The part of a comment before the end of a 2,048-byte buffer joins the next record.",
        {"drive": "ranges", **COMMENTS},
        read_commented_ranges,
    ),
    Reader(
        "counted-empty-lines",
        "https://github.com/pola-rs/polars/issues/21576",
        "With a comment prefix, the count leaves out empty lines that a read gives.",
        {"drive": "size", **COMMENTS},
        read_commented,
        count=count_commented,
    ),
    Reader(
        "tuning-threads-guess-rows",
        "https://github.com/JuliaData/CSV.jl/issues/721",
        "From 5,000 cells, a thread starts at any line from which five rows look right.",
        {
            "drive": "size",
            "dialect": LF_DIALECT,
            "options": ["quote"],
            "tuning": {"threads": [1, 8]},
        },
        read_threaded,
    ),
]
