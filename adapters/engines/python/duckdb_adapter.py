"""DuckDB's parallel CSV reader, by buffer size. It does not tell which thread read a row."""

import glob
import itertools
import math
import os
from typing import Any

import duckdb

from bundled import CSV_ROWS, paths_of, serve
from csv_limits import column_names, has_header, quote_of, shapes_of, sql_text
from splitcheck import Refused, Reply, Request

CONNECTION = duckdb.connect(
    config={"autoinstall_known_extensions": False, "autoload_known_extensions": False, "threads": 2}
)
DEFAULT_MAX_LINE_SIZE = 2_000_000


def buffer_size(request: Request) -> int | None:
    """The asked size, or the first multiple of it that is within DuckDB's limits."""
    given = request.settings
    shapes = shapes_of(request, given["escape"], given["comment"], given["skip"])
    longest = max(shape.longest_row for shape in shapes)
    if longest >= DEFAULT_MAX_LINE_SIZE:
        raise Refused('a line past max_line_size, the "maximum line size, in bytes"')
    if given["null_padding"] and any(shape.quoted_line_end for shape in shapes):
        raise Refused('it "does not support null_padding in conjunction with quoted new lines"')
    if not request.size or request.size >= 4 * longest:
        return request.size
    size = math.ceil(4 * longest / request.size) * request.size
    if size >= max(map(os.path.getsize, paths_of(request))):
        raise Refused('a short file: a buffer "must be large enough to hold four lines"')
    return size


def read_csv(request: Request) -> Reply:
    given: dict[str, Any] = request.settings | {
        "auto_detect": False,
        "buffer_size": buffer_size(request),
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
    files = ", ".join(sql_text(glob.escape(path)) for path in paths_of(request))
    columns = ", ".join(f"{name}: 'VARCHAR'" for name in column_names(request))
    scan = f"FROM read_csv([{files}], columns = {{{columns}}}, {', '.join(arguments)})"
    counted = CONNECTION.execute(f"SELECT count(*) {scan}").fetchall()[0][0] if also_count else None
    result = CONNECTION.execute(scan)
    batches: Any = iter(lambda: result.fetchmany(10_000), [])
    rows = itertools.chain.from_iterable(batches)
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
