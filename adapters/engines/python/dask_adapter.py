"""Dask's text, CSV, JSON Lines and Avro readers, by block size."""

import functools
import glob
import os
import sys
import warnings
from collections.abc import Iterator
from typing import Any

import dask
import dask.bag

import writers
from bundled import ANY_LINE_END, CSV_ROWS, paths_of, serve
from csv_limits import column_names, has_header, quote_of, refuse_quoted_line_ends, shapes_of
from splitcheck import Refused, Request, Splits

DEFAULT_SAMPLE = 256_000


@functools.cache
def plain_name(folder: str) -> str:
    """Dask takes a path for a pattern, and walks the whole tree above one that is escaped."""
    return f"/proc/self/fd/{os.open(folder, os.O_RDONLY)}" if glob.has_magic(folder) else folder


def patterns(request: Request) -> list[str]:
    parts = [os.path.split(path) for path in paths_of(request)]
    return [f"{plain_name(folder)}/{glob.escape(name)}" for folder, name in parts]


def partitions(collection: Any, request: Request) -> Iterator[Any]:
    if request.digests:
        # A real file is held one partition at a time.
        return (part.compute() for part in collection.to_delayed())
    # Optimising the graph of a plain read changes nothing, and takes longer than the read.
    if hasattr(collection, "lower_completely"):
        collection = collection.lower_completely()
    return iter(dask.core.get(dict(collection.__dask_graph__()), collection.__dask_keys__()))


def read_bag(request: Request) -> Splits:
    bag = dask.bag.read_text(
        patterns(request),
        blocksize=request.size,
        linedelimiter=request.delimiter and request.delimiter.decode(),
        encoding=request.encoding or "utf-8",
        **request.settings,
    )
    return partitions(bag, request)


def read_avro(request: Request) -> Splits:
    bag = dask.bag.read_avro(patterns(request), blocksize=request.size)
    return ([record["value"] for record in part] for part in partitions(bag, request))


def rows_of(table: Any, request: Request) -> Splits:
    for part in partitions(table, request):
        yield [[field if isinstance(field, str) else None for field in row] for row in part.values]


def read_csv(request: Request) -> Splits:
    given = {name: value for name, value in request.settings.items() if value is not None}
    shapes = shapes_of(request, given.get("escapechar"), given.get("comment"))
    refuse_quoted_line_ends(
        shapes,
        'it "may fail if a CSV file includes quoted strings that contain the line terminator"',
    )
    header = has_header(request)
    if header and not all(shape.first_row_ends for shape in shapes):
        raise Refused('no header: pandas raises "when empty data or header is encountered"')
    if not header:
        given |= {"header": None, "names": column_names(request)}
    if given["skipfooter"]:
        given["engine"] = "python"
    try:
        table = dask.dataframe.read_csv(
            patterns(request),
            blocksize=request.size,
            dtype=object,
            na_filter=False,
            quotechar=quote_of(request),
            **given,
        )
    except ValueError as error:
        limit = "Sample is not large enough to include at least one row of data"
        needed = max(shapes[0].first_row_ends[: 1 + header], default=0)
        if limit in str(error) and needed >= DEFAULT_SAMPLE:
            raise Refused(f'a first row that ends past the sample: "{limit}"') from error
        raise
    return rows_of(table, request)


def read_json(request: Request) -> Splits:
    import pandas

    meta = pandas.DataFrame({"a": pandas.Series(dtype=object)})
    table = dask.dataframe.read_json(
        patterns(request), lines=True, blocksize=request.size, meta=meta, dtype={"a": object}
    )
    return rows_of(table, request)


SIZE = {"drive": "size"}
BAG = {
    "options": ["delimiter", "encoding"],
    "dialect": ANY_LINE_END
    | {"terminator": "lf", "bom": "keep", "empty_lines": "keep", "bytes": "utf8"},
}
CSV = {
    "options": ["quote", "skip_header"],
    # Not skiprows: Dask warns of "unexpected behavior" with blocks that are under its sample.
    "settings": {
        "comment": [None, "#"],
        "encoding": [None, "latin-1"],
        "engine": ["c", "python"],
        "escapechar": [None, "\\"],
        "lineterminator": [None, "\r", "|"],
        "skip_blank_lines": [True, False],
        "skipfooter": [0, 1],
        "skipinitialspace": [False, True],
    },
    "dialect": CSV_ROWS | {"empty_lines": "drop_blank", "bytes": "text"},
}

if __name__ == "__main__":
    if sys.argv[1:2] in (["csv"], ["json"]):
        import dask.dataframe  # It takes a second.
    warnings.simplefilter("ignore")
    dask.config.set({"scheduler": "synchronous", "dataframe.convert-string": False})
    serve(
        "dask",
        dask.__version__,
        bag=(read_bag, SIZE | BAG),
        csv=(read_csv, SIZE | CSV),
        json=(read_json, SIZE | {"grammar": "jsonl-string"}),
        avro=(read_avro, SIZE | writers.AVRO),
    )
