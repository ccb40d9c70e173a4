"""DuckDB's parallel CSV reader, by buffer size. It does not tell which thread read a row."""

import codecs
import glob
import itertools
import math
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from bundled import CSV_ROWS, paths_of, serve
from csv_limits import Shape, column_names, has_header, quote_of, shapes_of, sql_text
from splitcheck import Refused, Reply, Request

CONNECTION = duckdb.connect(
    config={"autoinstall_known_extensions": False, "autoload_known_extensions": False, "threads": 2}
)
DEFAULT_MAX_LINE_SIZE = 2_000_000
FILLER_ROWS = 8
FILLER = "Z"
PADDED = tempfile.TemporaryDirectory()


@dataclass
class Plan:
    """Files, and a buffer size that holds four of their lines, as DuckDB requires."""

    paths: Sequence[str]
    buffer_size: int | None
    filler_rows: int = 0


def plan(request: Request) -> Plan:
    """A buffer ends at the asked size, or else at a multiple of it."""
    given, paths = request.settings, paths_of(request)
    shapes = shapes_of(request, given["escape"], given["comment"], given["skip"])
    longest = max(shape.longest_row for shape in shapes)
    if longest >= DEFAULT_MAX_LINE_SIZE:
        raise Refused('a line past max_line_size, the "maximum line size, in bytes"')
    if given["null_padding"] and any(shape.quoted_line_end for shape in shapes):
        raise Refused('it "does not support null_padding in conjunction with quoted new lines"')
    if not request.size or request.size >= 4 * longest:
        return Plan(paths, request.size)
    size = math.ceil(4 * longest / request.size) * request.size
    largest = max(map(os.path.getsize, paths))
    if size < largest or request.size >= largest:
        return Plan(paths, size)
    return padded(request, request.size, shapes)


def padded(request: Request, size: int, shapes: list[Shape]) -> Plan:
    """Copies of files that are too short to split, with filler rows before their data."""
    contents = [Path(path).read_bytes() for path in paths_of(request)]
    field = FILLER * max(2, *(shape.longest_row // 2 + 1 for shape in shapes))
    header = has_header(request)
    # Filler must not become the header, or be skipped or commented out in its place.
    moves_start = request.settings["skip"] or (header and request.settings["comment"])
    if moves_start or any(FILLER.encode() in content for content in contents):
        raise Refused('a short file: a buffer "must be large enough to hold four lines"')
    row = (field + ",a" * (request.columns - 1)).encode()
    bom = codecs.BOM_UTF8 if request.settings["encoding"] == "utf-8" else b""
    paths, filler_rows = [], 0
    for number, (content, shape) in enumerate(zip(contents, shapes, strict=True)):
        start = len(bom) if content.startswith(bom) else 0
        if header:
            start = shape.first_row_ends[0] if shape.first_row_ends else len(content)
        line_end = shape.line_end.encode() or b"\n"
        rows = FILLER_ROWS if start < min(size + 1, len(content)) else 0
        filler_rows += rows
        path = Path(PADDED.name, f"{number}.csv")
        path.write_bytes(content[:start] + (row + line_end) * rows + content[start:])
        paths.append(str(path))
    longest_end = max(len(shape.line_end) or 1 for shape in shapes)
    return Plan(paths, size + (len(row) + longest_end) * FILLER_ROWS, filler_rows)


def without_filler(rows: Iterable[Any], filler_rows: int) -> Iterator[Any]:
    for row in rows:
        if filler_rows and (row[0] or "").startswith(FILLER):
            filler_rows -= 1
        else:
            yield row
    if filler_rows:
        raise ValueError(f"{filler_rows} of the adapter's filler rows are lost")


def read_csv(request: Request) -> Reply:
    planned = plan(request)
    given: dict[str, Any] = request.settings | {
        "auto_detect": False,
        "buffer_size": planned.buffer_size,
        "delim": ",",
        "escape": request.settings["escape"] or quote_of(request),
        "header": has_header(request),
        "hive_partitioning": False,
        "quote": quote_of(request),
    }
    also_count = given.pop("also_count")
    arguments = [
        f"{name} = {sql_text(value) if isinstance(value, str) else value}"
        for name, value in given.items()
        if value is not None
    ]
    files = ", ".join(sql_text(glob.escape(path)) for path in planned.paths)
    columns = ", ".join(f"{name}: 'VARCHAR'" for name in column_names(request))
    scan = f"FROM read_csv([{files}], columns = {{{columns}}}, {', '.join(arguments)})"
    count = f"SELECT count(*) - {planned.filler_rows} {scan}"
    counted = CONNECTION.execute(count).fetchall()[0][0] if also_count else None
    result = CONNECTION.execute(scan)
    batches: Any = iter(lambda: result.fetchmany(10_000), [])
    rows = without_filler(itertools.chain.from_iterable(batches), planned.filler_rows)
    return Reply([rows], hidden=True, counted=counted)


CSV = {
    "drive": "size",
    "options": ["quote", "skip_header"],
    "settings": {
        "comment": [None, "#"],
        "encoding": ["utf-8", "latin-1"],
        "escape": [None, "\\"],
        "ignore_errors": [False, True],
        "null_padding": [False, True],
        "skip": [0, 1, 2],
        "strict_mode": [True, False],
    },
    "tuning": {"parallel": [True, False], "also_count": [False, True]},
    "dialect": CSV_ROWS | {"mixed_line_ends": False, "empty_lines": "null", "bytes": "utf8"},
}

if __name__ == "__main__":
    serve("duckdb", duckdb.__version__, csv=(read_csv, CSV))
