"""Apache DataFusion's CSV, JSON Lines and Parquet scans, by count of partitions."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import datafusion

import writers
from bundled import CSV_ROWS, serve
from csv_limits import (
    column_names,
    has_header,
    quote_of,
    refuse_quoted_line_ends,
    shapes_of,
    sql_text,
)
from splitcheck import Reply, Request, Row


@functools.lru_cache(maxsize=64)
def session(partitions: int) -> Any:
    settings = {
        "datafusion.execution.target_partitions": str(partitions),
        # By default, only files of 10 MiB or more are split.
        "datafusion.optimizer.repartition_file_min_size": "1",
        "datafusion.optimizer.enable_round_robin_repartition": "false",
    }
    return datafusion.SessionContext(datafusion.SessionConfig(settings))


def scan(request: Request, definition: str, **options: str | None) -> Any:
    """Declares the file as a table in SQL, which takes options that the Python API lacks."""
    context = session(request.count or 1)
    context.deregister_table("t")
    pairs = [f"'format.{name}' {sql_text(value)}" for name, value in options.items() if value]
    # A path is taken for a pattern, and a URL is not.
    location = sql_text(Path(request.path).as_uri())
    listed = f"OPTIONS ({', '.join(pairs)})" if pairs else ""
    context.sql(f"CREATE EXTERNAL TABLE t {definition} LOCATION {location} {listed}")
    return context.table("t")


def rows(stream: Any) -> Iterator[Row]:
    for batch in stream:
        yield from zip(*(column.to_pylist() for column in batch.to_pyarrow().columns), strict=True)


def reply_from(table: Any, request: Request, whole_rows: bool = True) -> Reply:
    streams = map(rows, table.execute_stream_partitioned())
    splits: Any = streams if whole_rows else ((value for (value,) in one) for one in streams)
    return Reply(splits, counted=table.count() if request.settings["also_count"] else None)


def read_csv(request: Request) -> Reply:
    given = {name: request.settings[name] for name in ("comment", "escape", "terminator")}
    refuse_quoted_line_ends(
        shapes_of(request, given["escape"], given["comment"]),
        'without newlines_in_values, it "may be affected by [...] parallel file scanning"',
    )
    columns = ", ".join(f"{name} VARCHAR" for name in column_names(request))
    given |= {"quote": quote_of(request), "has_header": str(has_header(request)).lower()}
    return reply_from(scan(request, f"({columns}) STORED AS CSV", **given), request)


def read_json(request: Request) -> Reply:
    return reply_from(scan(request, "(a VARCHAR) STORED AS JSON"), request)


def read_parquet(request: Request) -> Reply:
    return reply_from(scan(request, "STORED AS PARQUET"), request, whole_rows=False)


COUNT = {"drive": "count", "tuning": {"also_count": [False, True]}}
CSV = {
    "options": ["quote", "skip_header"],
    "settings": {"comment": [None, "#"], "escape": [None, "\\"], "terminator": [None, "|"]},
    "dialect": CSV_ROWS | {"empty_lines": "drop", "bytes": "utf8"},
}

if __name__ == "__main__":
    serve(
        "datafusion",
        datafusion.__version__,
        csv=(read_csv, COUNT | CSV),
        json=(read_json, COUNT | {"grammar": "jsonl-string"}),
        parquet=(read_parquet, COUNT | writers.PARQUET),
    )
