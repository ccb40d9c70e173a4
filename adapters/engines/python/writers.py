"""Writes blocks of records as container files, with one binary field named "value".

Each format has several layouts. The length of the first record picks one, so that the same records
always give the same file, and a failing case keeps its layout while the rest of it shrinks.
"""

import io
import itertools
from collections.abc import Sequence
from typing import Any, TypeVar

from splitcheck import Refused

Blocks = list[list[bytes]]
Layout = TypeVar("Layout")

# Stands for Avro's random marker between blocks.
_MARKER = bytes.fromhex("d1d1e2f3a4b5c6978869fa0b1c2d3e4f")


def _pick(layouts: Sequence[Layout], blocks: Blocks) -> Layout:
    return layouts[len(next(itertools.chain(*blocks), b"")) % len(layouts)]


def _table(block: list[bytes]) -> Any:
    import pyarrow as pa

    return pa.table({"value": pa.array(block, pa.binary())})


def _write_avro(path: str, blocks: Blocks) -> None:
    from fastavro.write import Writer

    if any(_MARKER in record for block in blocks for record in block):
        raise Refused("a record that holds the file's whole sync marker")
    codec = _pick(["null", "deflate"], blocks)
    schema = {"type": "record", "name": "r", "fields": [{"name": "value", "type": "bytes"}]}
    content = io.BytesIO()
    writer = Writer(content, schema, codec, sync_interval=2**30, sync_marker=_MARKER)
    for block in blocks:
        for record in block:
            writer.write({"value": record})
        # Unlike flush, this also writes a block of no records, which the specification allows.
        writer.dump()
    with open(path, "wb") as file:
        file.write(content.getbuffer())


def _write_parquet(path: str, blocks: Blocks) -> None:
    from pyarrow import parquet

    layouts: list[dict[str, Any]] = [
        {"use_dictionary": False, "compression": "none", "write_statistics": False},
        {},
        {"data_page_version": "2.0", "data_page_size": 1, "write_batch_size": 1},
        {"use_dictionary": False, "write_page_index": True},
    ]
    with (
        open(path, "wb") as file,
        parquet.ParquetWriter(file, _table([]).schema, **_pick(layouts, blocks)) as writer,
    ):
        for block in blocks:
            writer.write_table(_table(block))


def _write_orc(path: str, blocks: Blocks) -> None:
    from pyarrow import orc

    layouts: list[dict[str, Any]] = [{}, {"file_version": "0.11"}, {"row_index_stride": 1}]
    with open(path, "wb") as file:
        # A stripe ends with the first batch that takes it past its size. Compression delays that.
        writer = orc.ORCWriter(file, stripe_size=1, batch_size=2**14, **_pick(layouts, blocks))
        for block in blocks or [[]]:
            writer.write(_table(block))
        writer.close()


# The part of an adapter's first line that makes it write each format.
AVRO = {"write": _write_avro, "suffix": ".avro", "dialect": {"bytes": "any"}}
PARQUET = {"write": _write_parquet, "suffix": ".parquet", "dialect": {"bytes": "any"}}
ORC = {"write": _write_orc, "suffix": ".orc", "dialect": {"bytes": "any"}}
