"""Dask's text and CSV readers, by block size.

dask_adapter.py bag|csv
"""

import sys
from collections.abc import Iterator
from typing import Any

import dask

from csv_limits import has_header, quote_of, refuse_quoted_line_ends, shape_of
from protocol import Refused, Request, Splits, serve

LINES = {"line_ends": ["lf", "crlf", "cr"]}


def partitions(collection: Any, request: Request) -> Iterator[Any]:
    parts = collection.to_delayed()
    # A real file is held one partition at a time.
    step = 1 if request.digests else len(parts) + 1
    for first in range(0, len(parts), step):
        yield from dask.compute(*parts[first : first + step])


def read_bag(request: Request) -> Splits:
    delimiter = request.delimiter and request.delimiter.decode()
    try:
        bag = dask.bag.read_text(
            request.path, blocksize=request.size, linedelimiter=delimiter, encoding="utf-8"
        )
    except ValueError as error:
        if "No files found" in str(error):
            raise Refused("an empty file") from error
        raise
    return (map(str.encode, lines) for lines in partitions(bag, request))


def read_csv(request: Request) -> Splits:
    refuse_quoted_line_ends(request)
    if not shape_of(request.path).first_row_end:
        raise Refused("a file with no rows")
    names = {} if has_header(request) else {"header": None, "names": request.columns}
    try:
        table = dask.dataframe.read_csv(
            request.path,
            blocksize=request.size,
            dtype=object,
            na_filter=False,
            quotechar=quote_of(request),
            **names,
        )
    except ValueError as error:
        if "Sample is not large enough" in str(error):
            raise Refused("a first row that is longer than the sample") from error
        raise
    return (
        [[field if isinstance(field, str) else None for field in row] for row in part.to_numpy()]
        for part in partitions(table, request)
    )


if __name__ == "__main__":
    dask.config.set({"scheduler": "synchronous", "dataframe.convert-string": False})
    if sys.argv[1:] == ["bag"]:
        import dask.bag

        dialect = {"terminator": "lf", "bom": "keep", "empty_lines": "keep", "bytes": "utf8"}
        serve(
            read_bag,
            name=f"dask-bag {dask.__version__}",
            drive="size",
            options=["delimiter"],
            dialect=LINES | dialect,
        )
    else:
        import dask.dataframe

        dialect = {"terminator": "strip", "bom": "strip", "empty_lines": "drop_blank"}
        serve(
            read_csv,
            name=f"dask-csv {dask.__version__}",
            drive="size",
            options=["quote", "skip_header"],
            dialect=LINES | dialect | {"bytes": "text", "rows": True},
        )
