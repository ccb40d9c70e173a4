"""Apache Arrow's CSV reader, by block size. With `quote` set, values may hold line ends."""

import os
from collections.abc import Iterator

import pyarrow as pa
from pyarrow import csv

from csv_limits import has_header, quote_of, shape_of
from protocol import Refused, Request, Row, Splits, serve

LARGEST_BLOCK = 2**31 - 1


def rows(request: Request) -> Iterator[Row]:
    block_size = min(request.size or os.path.getsize(request.path) + 1, LARGEST_BLOCK)
    try:
        for batch in csv.open_csv(
            request.path,
            csv.ReadOptions(
                block_size=block_size,
                use_threads=False,
                column_names=None if has_header(request) else request.columns,
            ),
            csv.ParseOptions(quote_char=quote_of(request), newlines_in_values=bool(request.quote)),
            csv.ConvertOptions(default_column_type=pa.binary()),
        ):
            # Python cannot name a column whose header is not UTF-8.
            columns = batch.rename_columns(request.columns[:1] * batch.num_columns).columns
            yield from zip(*(column.to_pylist() for column in columns), strict=True)
    except pa.ArrowInvalid as error:
        shape = shape_of(request.path)
        if "straddling object" in str(error) and shape.longest_row > block_size:
            raise Refused("a row that straddles two block edges") from error
        if "Empty CSV file" in str(error) and not shape.first_row_end:
            raise Refused("a file with no rows") from error
        if "Empty CSV file" in str(error) and shape.first_row_end > block_size:
            raise Refused("a first row that ends past the first block") from error
        raise


def read(request: Request) -> Splits:
    return [rows(request)]


if __name__ == "__main__":
    serve(
        read,
        hidden=True,
        name=f"pyarrow {pa.__version__}",
        drive="size",
        options=["quote", "skip_header"],
        batch=64,
        dialect={
            "line_ends": ["lf", "crlf", "cr"],
            "terminator": "strip",
            "bom": "strip",
            "empty_lines": "drop",
            "bytes": "any",
            "rows": True,
        },
    )
