"""Apache Beam's text source, read by byte ranges, with dynamic splits."""

import itertools
from collections.abc import Iterator
from typing import Any

import apache_beam as beam
from apache_beam.io.filesystem import CompressionTypes
from apache_beam.io.range_trackers import OffsetRangeTracker

from protocol import Refused, Request, Splits, serve


def open_source(request: Request) -> Any:
    try:
        source = beam.io.ReadFromText(
            request.path,
            coder=beam.coders.BytesCoder(),
            validate=False,
            delimiter=request.delimiter,
            escapechar=request.escape,
            skip_header_lines=request.skip_header,
        )._source
    except ValueError as error:
        if "self-overlap" in str(error):
            raise Refused(error) from error
        raise
    if request.buffer_size:
        source._buffer_size = request.buffer_size
    return source


def read_range(source: Any, request: Request, start: int, end: int) -> Iterator[bytes]:
    tracker = OffsetRangeTracker(start, end)
    records = source.read_records(request.path, tracker)
    offer = request.dynamic_split
    if not offer:
        yield from records
        return
    yield from itertools.islice(records, offer["after"])
    taken = tracker.try_split(offer["at"])
    yield from records
    if taken:
        yield from source.read_records(request.path, OffsetRangeTracker(offer["at"], end))


def read(request: Request) -> Splits:
    source = open_source(request)
    compressed = CompressionTypes.detect_compression_type(request.path)
    for start, length in request.ranges:
        if compressed == CompressionTypes.UNCOMPRESSED:
            yield read_range(source, request, start, start + length)
        else:
            # Beam plans one unbounded range for such a file.
            yield source.read(source.get_range_tracker(None, None)) if start == 0 else []


if __name__ == "__main__":
    serve(
        read,
        name=f"beam {beam.__version__}",
        drive="ranges",
        options=["delimiter", "escape", "skip_header", "buffer_size"],
        codecs=["gzip", "deflate", "bzip2", "zstd"],
        dynamic_split=True,
        huge_files=True,
        batch=64,
        dialect={
            "line_ends": ["lf", "crlf"],
            "terminator": "strip",
            "bom": "keep",
            "empty_lines": "keep",
            "bytes": "any",
        },
    )
