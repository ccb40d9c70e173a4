"""DuckDB's parallel CSV reader, by buffer size. It does not tell which thread read a row."""

from collections.abc import Iterator

import duckdb

from csv_limits import has_header, quote_of, shape_of
from protocol import Refused, Request, Row, Splits, serve

CONNECTION = duckdb.connect(
    config={"autoinstall_known_extensions": False, "autoload_known_extensions": False, "threads": 2}
)
DEFAULT_MAX_LINE_SIZE = 2_000_000


def text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def rows(request: Request) -> Iterator[Row]:
    longest = shape_of(request.path).longest_row
    if longest >= DEFAULT_MAX_LINE_SIZE:
        raise Refused("a line longer than max_line_size")
    if request.size and request.size < 4 * longest:
        raise Refused("a buffer shorter than four lines")
    quote = text(quote_of(request))
    columns = ", ".join(f"{name}: 'VARCHAR'" for name in request.columns)
    buffer = f", buffer_size = {request.size}" if request.size else ""
    result = CONNECTION.execute(
        f"FROM read_csv({text(request.path)}, auto_detect = false, hive_partitioning = false,"
        f" delim = ',', quote = {quote}, escape = {quote}, header = {has_header(request)},"
        f" columns = {{{columns}}}{buffer})"
    )
    while some := result.fetchmany(10_000):
        yield from some


def read(request: Request) -> Splits:
    return [rows(request)]


if __name__ == "__main__":
    serve(
        read,
        hidden=True,
        name=f"duckdb {duckdb.__version__}",
        drive="size",
        options=["quote", "skip_header"],
        dialect={
            "line_ends": ["lf", "crlf", "cr"],
            "mixed_line_ends": False,
            "terminator": "strip",
            "bom": "strip",
            "empty_lines": "null",
            "bytes": "utf8",
            "rows": True,
        },
    )
