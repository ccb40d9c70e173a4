"""Apache Beam's text, Avro and Parquet sources, read by byte ranges, with dynamic splits."""

import functools
import itertools
import math
from collections.abc import Iterator
from typing import Any

import apache_beam as beam
from apache_beam.io import avroio, parquetio
from apache_beam.io.filesystem import CompressionTypes
from apache_beam.io.range_trackers import OffsetRangeTracker, UnsplittableRangeTracker

import writers
from bundled import serve
from splitcheck import Refused, Request, Splits

# A source is told its file again for each range, so one source serves every file.
ANY_FILE = "unused"


def read_range(source: Any, request: Request, start: int, length: int) -> Iterator[Any]:
    end = start + length
    records = source.read_records(request.path, tracker := OffsetRangeTracker(start, end))
    offer = request.dynamic_split
    if not offer:
        return iter(records)
    first = list(itertools.islice(records, offer["after"]))
    if not tracker.try_split(offer["at"]):
        return itertools.chain(first, records)
    residual = source.read_records(request.path, OffsetRangeTracker(offer["at"], end))
    return itertools.chain(first, records, residual)


def overlaps_itself(delimiter: bytes) -> bool:
    return any(delimiter.endswith(delimiter[:n]) for n in range(1, len(delimiter)))


@functools.lru_cache(maxsize=1024)
def text_source(buffer_size: int, **keywords: Any) -> Any:
    coder = beam.coders.BytesCoder()
    source = beam.io.ReadFromText(ANY_FILE, coder=coder, validate=False, **keywords)._source
    if buffer_size:
        source._buffer_size = buffer_size
    return source


def read_text(request: Request) -> Splits:
    if overlaps_itself(request.delimiter or b""):
        raise Refused('a delimiter that overlaps itself: it "must not self-overlap"')
    source = text_source(
        request.buffer_size,
        delimiter=request.delimiter,
        escapechar=request.escape,
        skip_header_lines=request.skip_header,
        **request.settings,
    )
    if CompressionTypes.detect_compression_type(request.path) == CompressionTypes.UNCOMPRESSED:
        return (read_range(source, request, *one) for one in request.ranges)
    # Beam plans one unbounded range for a compressed file.
    return (
        source.read_records(request.path, UnsplittableRangeTracker(OffsetRangeTracker(0, math.inf)))
        if start == 0
        else []
        for start, _ in request.ranges
    )


def read_avro(request: Request) -> Splits:
    source = avroio.ReadFromAvro(ANY_FILE, validate=False)._source
    for one in request.ranges:
        yield (record["value"] for record in read_range(source, request, *one))


def read_parquet(request: Request) -> Splits:
    source = parquetio.ReadFromParquet(ANY_FILE, validate=False)._source
    for one in request.ranges:
        tables = read_range(source, request, *one)
        yield (value for table in tables for value in table["value"].to_pylist())


RANGES = {"drive": "ranges", "dynamic_split": True, "batch": 256}
TEXT = {
    "options": ["delimiter", "escape", "skip_header", "buffer_size"],
    "settings": {"strip_trailing_newlines": [True, False]},
    "codecs": ["gzip", "deflate", "bzip2", "zstd"],
    "huge_files": True,
    "dialect": {
        "line_ends": ["lf", "crlf"],
        "terminator": "strip",
        "bom": "keep",
        "empty_lines": "keep",
        "bytes": "any",
    },
}

if __name__ == "__main__":
    serve(
        "beam",
        beam.__version__,
        text=(read_text, RANGES | TEXT),
        avro=(read_avro, RANGES | writers.AVRO),
        parquet=(read_parquet, RANGES | writers.PARQUET),
    )
