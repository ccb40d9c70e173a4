"""Polars' CSV and JSON Lines scans."""

import codecs
import io
import itertools
import os
import re
from pathlib import Path

import polars as pl

from bundled import CSV_ROWS, paths_of, serve
from csv_limits import column_names, quote_of
from splitcheck import Refused, Reply, Request

FIRST_CSV_CHUNK = 64 << 10
LONGEST_PADDED = FIRST_CSV_CHUNK // 2
# One long row would make Polars read further ahead.
FILLER_ROWS = 16


def padded(path: str, request: Request) -> io.BytesIO:
    """The file, after rows whose length makes Polars' first chunk end at the asked size."""
    content = Path(path).read_bytes()
    rest = content.removeprefix(codecs.BOM_UTF8)
    ending = (",a" * (request.columns - 1) + request.settings["eol_char"]).encode()
    cut = request.size if request.size and request.size < len(content) else None
    length, spare = divmod(FIRST_CSV_CHUNK - cut, FILLER_ROWS) if cut else (0, 0)
    filler = b"a" * spare + (b"a" * max(length - len(ending), 1) + ending) * FILLER_ROWS
    return io.BytesIO(content[: len(content) - len(rest)] + filler + rest)


def reply_from(scan: pl.LazyFrame, request: Request, filler_rows: int = 0) -> Reply:
    engine = request.settings["engine"]
    counted = None
    if request.settings["also_count"]:
        counted = scan.select(pl.len()).collect(engine=engine).item() - filler_rows
    # Polars gives a chunk of the table for each chunk of the file.
    table = scan.collect(engine=engine)[filler_rows:]
    ends = [0, *itertools.accumulate(table.to_series().chunk_lengths())]
    return Reply((table[a:b].iter_rows() for a, b in itertools.pairwise(ends)), counted=counted)


def refuse_other_dialects(request: Request) -> None:
    """Polars reads these in a way of its own, which is no defect and which the model lacks."""
    quote = re.escape(quote_of(request).encode("latin-1"))
    for path in paths_of(request):
        content = Path(path).read_bytes().removeprefix(codecs.BOM_UTF8)
        unquoted = re.sub(b"%s[^%s]*%s" % (quote, quote, quote), b"a", content)
        if request.columns > 1 and re.search(rb"(\A|\n)\r?\n", unquoted):
            raise Refused("an empty line in a file of several columns: it is a row of nulls")
        if re.search(rb"\r(,|\Z)", unquoted):
            raise Refused("a CR that ends a field: it is taken for part of a line end")


def read_csv(request: Request) -> Reply:
    # A real file may be too large to hold.
    if request.settings["eol_char"] == "\n" and not request.digests:
        refuse_other_dialects(request)
    # No option sets the size of a chunk, so a small file is moved onto the end of one.
    pads = not request.paths and os.path.getsize(request.path) <= LONGEST_PADDED
    scan = pl.scan_csv(
        padded(request.path, request) if pads else list(paths_of(request)),
        glob=False,
        has_header=False,
        quote_char=quote_of(request),
        raise_if_empty=False,
        schema=dict.fromkeys(column_names(request), pl.String),
        **{name: request.settings[name] for name in CSV_SETTINGS},
    )
    return reply_from(scan, request, FILLER_ROWS if pads else 0)


def read_json(request: Request) -> Reply:
    size = request.size or os.path.getsize(request.path) + 1
    os.environ["POLARS_FORCE_NDJSON_READ_SIZE"] = str(size)
    # scan_ndjson takes any path for a pattern.
    with open(request.path, "rb") as file:
        return reply_from(pl.scan_ndjson(file, schema={"a": pl.String}), request)


SIZE = {
    "drive": "size",
    "tuning": {"engine": ["streaming", "in-memory"], "also_count": [False, True]},
}
CSV_SETTINGS = {
    "comment_prefix": [None, "#", "//"],
    "encoding": ["utf8", "utf8-lossy"],
    "eol_char": ["\n", "\r", "|"],
    "truncate_ragged_lines": [False, True],
}
CSV = {
    "options": ["quote"],
    "settings": CSV_SETTINGS,
    "dialect": CSV_ROWS | {"line_ends": ["lf", "crlf"], "empty_lines": "null", "bytes": "utf8"},
}

if __name__ == "__main__":
    serve(
        "polars",
        pl.__version__,
        csv=(read_csv, SIZE | CSV),
        json=(read_json, SIZE | {"grammar": "jsonl-string"}),
    )
