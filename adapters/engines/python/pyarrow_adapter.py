"""Apache Arrow's CSV and JSON Lines readers, by block size."""

import os
from collections.abc import Callable, Iterator
from typing import Any

import pyarrow as pa
from pyarrow import csv, json

from bundled import CSV_ROWS, serve
from csv_limits import column_names, has_header, quote_of, shapes_of
from splitcheck import Reply, Request, Row

LARGEST_BLOCK = 2**31 - 1


def block_size(request: Request) -> int:
    # Transcoding can double a file.
    return min(request.size or 2 * os.path.getsize(request.path) + 1, LARGEST_BLOCK)


def rows(open_batches: Callable[[], Any], request: Request) -> Iterator[Row]:
    try:
        for batch in open_batches():
            # Python cannot name a column whose header is not UTF-8.
            columns = batch.rename_columns(["c"] * batch.num_columns).columns
            yield from zip(*(column.to_pylist() for column in columns), strict=True)
    except pa.ArrowInvalid as error:
        # One message has several causes. These facts tell them apart.
        (shape,) = shapes_of(request, request.settings.get("escape_char", "\\"))
        facts = {
            "the file has no rows": not shape.first_row_ends,
            "the first row ends past the first block": sum(shape.first_row_ends[:1])
            > block_size(request),
            "a row is longer than a block": shape.longest_row > block_size(request),
        }
        notes = "".join(f"; {fact}" for fact, holds in facts.items() if holds)
        raise pa.ArrowInvalid(f"{error}{notes}") from error


def read_csv(request: Request) -> Reply:
    given = request.settings
    reading = csv.ReadOptions(
        block_size=block_size(request),
        column_names=None if has_header(request) else column_names(request),
        encoding=given["encoding"],
        skip_rows=given["skip_rows"],
        skip_rows_after_names=given["skip_rows_after_names"],
        use_threads=given["use_threads"],
    )
    parsing = csv.ParseOptions(
        double_quote=given["double_quote"],
        escape_char=given["escape_char"] or False,
        ignore_empty_lines=given["ignore_empty_lines"],
        newlines_in_values=bool(request.quote or given["escape_char"]),
        quote_char=quote_of(request),
    )
    arguments = request.path, reading, parsing, csv.ConvertOptions(default_column_type=pa.binary())

    def batches() -> Any:
        return csv.open_csv(*arguments) if given["streaming"] else [csv.read_csv(*arguments)]

    return Reply([rows(batches, request)], hidden=True)


def read_json(request: Request) -> Reply:
    given = request.settings
    reading = json.ReadOptions(given["use_threads"], block_size(request))
    parsing = json.ParseOptions(pa.schema({"a": pa.string()}), given["newlines_in_values"])
    arguments = request.path, reading, parsing

    def batches() -> Any:
        return json.open_json(*arguments) if given["streaming"] else [json.read_json(*arguments)]

    return Reply([rows(batches, request)], hidden=True)


TUNING = {"streaming": [True, False], "use_threads": [False, True]}
CSV = {
    "drive": "size",
    "options": ["quote", "skip_header"],
    "settings": {
        "double_quote": [True, False],
        "encoding": ["utf8", "latin-1"],
        "escape_char": [None, "\\"],
        "ignore_empty_lines": [True, False],
        "skip_rows": [0, 1, 2],
        "skip_rows_after_names": [0, 1, 2],
    },
    "tuning": TUNING,
    "dialect": CSV_ROWS | {"empty_lines": "drop", "bytes": "any"},
}
JSON = {
    "drive": "size",
    "grammar": "jsonl-string",
    "tuning": TUNING | {"newlines_in_values": [False, True]},
}

if __name__ == "__main__":
    serve("pyarrow", pa.__version__, csv=(read_csv, CSV), json=(read_json, JSON))
