"""Small container formats with their writers, in the manner of Avro, RCFile, Parquet and RecordIO.

Every integer is 32 bits, little-endian.
"""

import hashlib
import struct
from bisect import bisect_left, bisect_right

from held_out.reader import Blocks, Reader, ReadError, Request, Splits

MARKER_SIZE = 16
HEADER_FETCH = 16 * 1024
SYNC_ESCAPE = b"\xff\xff\xff\xff"
SYNC_INTERVAL = 2000
MAX_ORDINAL = 32767
RECORDIO_MAGIC = struct.pack("<I", 0xCED7230A)
WHOLE, FIRST, MIDDLE, LAST = range(4)


def word(value: int) -> bytes:
    return struct.pack("<I", value)


def word_at(data: bytes, offset: int) -> int:
    return int.from_bytes(data[offset : offset + 4], "little")


def encode_block(records: list[bytes]) -> bytes:
    return word(len(records)) + b"".join(word(len(record)) + record for record in records)


def decode_block(data: bytes, offset: int) -> tuple[list[bytes], int]:
    """The block's records, and the offset after it."""
    count, offset = word_at(data, offset), offset + 4
    records = []
    for _ in range(count):
        end = offset + 4 + word_at(data, offset)
        records.append(data[offset + 4 : end])
        offset = end
    return records, offset


def marker_for(encoded: list[bytes]) -> bytes:
    """A hash stands in for a random marker: no record can hold it, and runs repeat exactly."""
    return hashlib.blake2b(b"".join(encoded), digest_size=MARKER_SIZE).digest()


def write_avro(blocks: Blocks) -> bytes:
    """Magic, metadata, and a marker after them and after each block.

    The metadata is a copy of the first record, so that headers vary in length as schemas do.
    """
    encoded = [encode_block(block) for block in blocks]
    metadata = next((record for block in blocks for record in block), b"")
    marker = marker_for(encoded)
    return b"".join(item + marker for item in [b"Obj0" + word(len(metadata)) + metadata, *encoded])


def avro_marker(data: bytes, fault: str) -> bytes:
    """Gathers the header's marker from the one or two fetches that hold it."""
    offset = 8 + word_at(data, 4)
    marker = bytearray(MARKER_SIZE)
    done = 0
    while done < MARKER_SIZE:
        size = min(MARKER_SIZE - done, HEADER_FETCH - (offset + done) % HEADER_FETCH)
        at = MARKER_SIZE - size if fault == "avro-marker-across-fetches" else done
        marker[at : at + size] = data[offset + done : offset + done + size]
        done += size
    return bytes(marker)


def read_avro(request: Request, fault: str) -> Splits:
    """A split owns the blocks that follow a marker which starts inside it."""
    data = request.data
    marker = avro_marker(data, fault)
    splits = []
    for start, end in request.spans:
        records = []
        at = data.find(marker, start, end + MARKER_SIZE)
        while 0 <= at < min(end, len(data) - MARKER_SIZE):
            block, at = decode_block(data, at + MARKER_SIZE)
            if not block and fault == "avro-empty-block":
                break
            records += block
        splits.append(records)
    return splits


def write_rcfile(blocks: Blocks) -> bytes:
    """Magic, the marker, and blocks. A sync comes before a block once 2,000 bytes have none."""
    encoded = [encode_block(block) for block in blocks]
    marker = marker_for(encoded)
    data = bytearray(b"RCF0" + marker)
    last_sync = 0
    for block in encoded:
        if len(data) >= last_sync + SYNC_INTERVAL:
            data += SYNC_ESCAPE + marker
            last_sync = len(data)
        data += block
    return bytes(data)


def read_rcfile(request: Request, fault: str) -> Splits:
    """A split reads from its first sync, or from the header, to the first sync past its end."""
    data = request.data
    sync = SYNC_ESCAPE + data[4 : 4 + MARKER_SIZE]
    splits = []
    for start, end in request.spans:
        records = []
        at = data.find(sync, start, end + len(sync)) if start else 4 + MARKER_SIZE
        while 0 <= at < len(data):
            at_sync = data.startswith(sync, at)
            if at >= end and (at_sync or fault == "rcfile-stops-before-sync"):
                break
            block, at = decode_block(data, at + len(sync) if at_sync else at)
            records += block
        splits.append(records)
    return splits


def write_parquet(blocks: Blocks) -> bytes:
    """Magic, row groups, each group's start and end, the number of groups, and magic."""
    data, footer = bytearray(b"PAR0"), bytearray()
    for block in blocks:
        footer += word(len(data))
        data += encode_block(block)
        footer += word(len(data))
    return bytes(data + footer + word(len(blocks)) + b"PAR0")


def read_parquet(request: Request, fault: str) -> Splits:
    """A split owns the row groups whose midpoints lie in it."""
    data = request.data
    count = word_at(data, len(data) - 8)
    if fault == "parquet-ordinal" and count - 1 > MAX_ORDINAL:
        raise ReadError("a row group's ordinal does not fit in 16 bits")
    groups = list(struct.iter_unpack("<II", data[-8 - 8 * count : -8]))
    begins, stops = [begin for begin, _ in groups], [stop for _, stop in groups]
    midpoints = [(begin + stop) // 2 for begin, stop in groups]
    splits = []
    for start, end in request.spans:
        first, last = bisect_left(midpoints, start), bisect_left(midpoints, end)
        if fault == "parquet-overlap":
            first, last = bisect_right(stops, start), bisect_left(begins, end)
        splits.append([record for at in begins[first:last] for record in decode_block(data, at)[0]])
    return splits


def write_recordio(blocks: Blocks) -> bytes:
    """Frames of magic, a flag with a length, and bytes padded to a word.

    A record is cut into several frames at each aligned magic that it holds, which is left out.
    """
    data = bytearray()
    for record in (record for block in blocks for record in block):
        cuts = [at for at in range(0, len(record), 4) if record.startswith(RECORDIO_MAGIC, at)]
        flags = [FIRST, *[MIDDLE] * (len(cuts) - 1), LAST] if cuts else [WHOLE]
        for flag, cut, end in zip(flags, [-4, *cuts], [*cuts, len(record)], strict=True):
            piece = record[cut + 4 : end]
            data += RECORDIO_MAGIC + word(flag << 29 | len(piece)) + piece + bytes(-len(piece) % 4)
    return bytes(data)


def recordio_record(data: bytes, at: int, fault: str) -> tuple[bytes, int]:
    """The record whose first frame is at `at`, and the offset after its last."""
    pieces = []
    while True:
        flag, length = divmod(word_at(data, at + 4), 1 << 29)
        if flag != WHOLE and fault == "recordio-continued":
            raise ReadError("a frame has a continuation flag")
        pieces.append(data[at + 8 : at + 8 + length])
        at += 8 + length + -length % 4
        if flag in (WHOLE, LAST):
            return RECORDIO_MAGIC.join(pieces), at


def read_recordio(request: Request, fault: str) -> Splits:
    data = request.data
    splits = []
    for start, end in request.spans:
        records = []
        at = start + -start % 4
        while at < min(end, len(data)):
            if data.startswith(RECORDIO_MAGIC, at) and word_at(data, at + 4) >> 29 <= FIRST:
                record, at = recordio_record(data, at, fault)
                records.append(record)
            else:
                at += 4
        splits.append(records)
    return splits


WRITES = {"drive": "ranges", "writes": True, "suffix": ".bin", "dialect": {"bytes": "any"}}

READERS = [
    Reader(
        "avro-empty-block",
        "https://github.com/apache/spark/pull/44635",
        "A block of no records ends the split.",
        WRITES,
        read_avro,
        write_avro,
    ),
    Reader(
        "avro-marker-across-fetches",
        "https://github.com/apache/arrow-rs/issues/10494",
        "A header's marker that straddles two 16 KiB fetches is garbled, and no block is found.",
        WRITES,
        read_avro,
        write_avro,
    ),
    Reader(
        "rcfile-stops-before-sync",
        "https://github.com/prestodb/presto/pull/2450",
        "A split stops at its end, though the next one starts only at the next sync.",
        WRITES,
        read_rcfile,
        write_rcfile,
    ),
    Reader(
        "parquet-overlap",
        "https://github.com/apache/iceberg-rust/issues/2614",
        "A split reads every row group that it overlaps.",
        WRITES,
        read_parquet,
        write_parquet,
    ),
    Reader(
        "parquet-ordinal",
        "https://github.com/apache/arrow-rs/issues/10129",
        "Row groups are numbered in 16 signed bits, so a file with 32,769 of them fails.",
        WRITES,
        read_parquet,
        write_parquet,
    ),
    Reader(
        "recordio-continued",
        "https://github.com/aws/sagemaker-tensorflow-extensions/pull/34",
        "A record of several frames, as one that holds an aligned magic is, fails.",
        WRITES,
        read_recordio,
        write_recordio,
    ),
]
