"""Parsers that are fed in chunks."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path

from held_out.reader import BOM, LF_DIALECT, Reader, Request, Splits

LINE_END = re.compile(rb"\r\n|\r|\n")
BOUNDARY = b"\r\n--boundary"
DELIMITER = re.compile(BOUNDARY + rb"(?:(--)|[ \t]*\r\n)")
UNFINISHED_DELIMITER = re.compile(BOUNDARY + rb"(?:-|[ \t]*\r?)")
MULTIPART_BUFFER = 4096


def stream_lines(chunks: Iterable[bytes], fault: str) -> Iterator[bytes]:
    pending: list[bytes] = []
    after_cr = False
    for chunk in chunks:
        if not chunk:
            if fault == "lines-empty-chunk":
                pending = []
            continue
        if after_cr and chunk.startswith(b"\n"):
            chunk = chunk[1:]
            if not chunk and fault == "lines-lone-lf":
                continue
        after_cr = chunk.endswith(b"\r") or (fault == "sse-stale-cr" and chunk.endswith(b"\r\n"))
        *ended, rest = LINE_END.split(chunk)
        for line in ended:
            yield b"".join([*pending, line])
            pending = []
        pending.append(rest)
    if last := b"".join(pending):
        yield last


def read_lines(request: Request, fault: str) -> Splits:
    return [list(stream_lines(request.chunks, fault))]


def guess_line_end(sample: bytes) -> bytes:
    match = LINE_END.search(re.sub(rb'"[^"]*"', b"", sample))
    return match[0] if match else b"\n"


def read_csv(request: Request, fault: str) -> Splits:
    """Each record is a row's unquoted fields, joined by the byte 1F."""
    line_end = b"\r\n"  # A CR outside quotes is then dropped, which suits LF files too.
    if fault == "csv-line-end-guess" and request.chunks:
        line_end = guess_line_end(request.chunks[0])
    rows: list[bytes] = []
    row = bytearray()
    quoted = just_closed = in_row = False
    for chunk in request.chunks:
        if fault == "csv-doubled-quote":
            just_closed = False
        for token in re.findall(rb'[",\r\n]|[^",\r\n]+', chunk):
            in_row = True
            if token == b'"':
                if just_closed:
                    row += token
                quoted = not quoted
            elif quoted:
                row += token
            elif token == b",":
                row += b"\x1f"
            elif token == line_end[-1:]:
                rows.append(bytes(row))
                row.clear()
                in_row = False
            elif token != line_end[:-1]:
                row += token
            just_closed = token == b'"' and not quoted
    return [[*rows, bytes(row)] if in_row else rows]


def whole_characters(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Each chunk as a streaming decoder gives it: empty if it completes no character."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    for chunk in chunks:
        yield decoder.decode(chunk).encode()
    yield decoder.decode(b"", final=True).encode()


def read_jsonl(request: Request, fault: str) -> Splits:
    texts = whole_characters(request.chunks)
    if fault == "jsonl-split-character":
        texts = (chunk.decode(errors="replace").encode() for chunk in request.chunks)
    lines = b"".join(texts).removeprefix(BOM).split(b"\n")
    return [[line for line in lines if line.strip()]]


def without_bom(texts: Iterable[bytes], fault: str) -> Iterator[bytes]:
    at_start = True
    for text in texts:
        yield text.removeprefix(BOM) if at_start else text
        if text or fault == "sse-split-bom":
            at_start = False


def read_sse(request: Request, fault: str) -> Splits:
    """Each record is a dispatched event's type, id and data, on lines of their own."""
    events: list[bytes] = []
    kind = last_id = b""
    data: list[bytes] = []
    for line in stream_lines(without_bom(whole_characters(request.chunks), fault), fault):
        name, _, value = line.partition(b":")
        value = value.removeprefix(b" ")
        if not line:
            if data:
                events.append(b"\n".join([kind, last_id, *data]))
            kind, data = b"", []
        elif name == b"data":
            data.append(value)
        elif name == b"event":
            kind = value
        elif name == b"id" and b"\0" not in value:
            last_id = value
    return [events]


def buffered_reads(chunks: Iterable[bytes], fault: str) -> Iterator[bytes]:
    for chunk in chunks:
        for offset in range(0, len(chunk), MULTIPART_BUFFER):
            read = chunk[offset : offset + MULTIPART_BUFFER]
            yield read.removeprefix(BOM) if fault == "multipart-bom-in-body" else read


def undecided_from(buffer: bytes, offset: int) -> int:
    """Where the bytes start that the next read could make a delimiter."""
    at = buffer.rfind(BOUNDARY, offset)
    if at >= 0 and UNFINISHED_DELIMITER.fullmatch(buffer, at):
        return at
    at = buffer.rfind(b"\r", offset)
    return at if at >= 0 and BOUNDARY.startswith(buffer[at:]) else len(buffer)


def pieces_of_parts(reads: Iterable[bytes], fault: str) -> Iterator[list[bytes]]:
    """Each part, in the pieces that it came in."""
    held = b"\r\n"  # The first delimiter needs no line end before it.
    pieces: list[bytes] = []
    in_preamble = True
    for read in reads:
        buffer, offset = held + read, 0
        while True:
            match = DELIMITER.search(buffer, offset)
            end = match.start() if match else undecided_from(buffer, offset)
            edge = min(max(offset, len(held)), end)
            pieces += filter(None, [buffer[offset:edge], buffer[edge:end]])
            if not match:
                break
            if not in_preamble:
                yield pieces
            if match[1]:
                return
            pieces, in_preamble, offset = [], False, match.end()
        held = buffer[end:]
        if fault == "multipart-closing-window" and held == BOUNDARY + b"-":
            pieces.append(b"\r")


def join_part(pieces: list[bytes], fault: str) -> bytes:
    part = b"".join(pieces)
    if fault == "multipart-header-cr" and not part.startswith(b"\r\n"):
        headers_end = part.find(b"\r\n\r\n")
        if headers_end + 1 in accumulate(map(len, pieces)):
            return part[:headers_end] + b"\r" + part[headers_end:]
    return part


def read_multipart(request: Request, fault: str) -> Splits:
    """Each record is a part's headers and body."""
    parts = pieces_of_parts(buffered_reads(request.chunks, fault), fault)
    return [[join_part(pieces, fault) for pieces in parts]]


LINES = {"drive": "chunks", "dialect": {**LF_DIALECT, "line_ends": ["lf", "crlf", "cr"]}}
# `filters`: the grammar cannot tell a last empty row from no row.
CSV = {
    "drive": "chunks",
    "grammar": str(Path(__file__).resolve().with_name("csv.abnf")),
    "filters": True,
}
# `filters`: an event with no data is not dispatched.
SSE = {"drive": "chunks", "grammar": "sse", "filters": True}
MULTIPART = {"drive": "chunks", "grammar": "multipart"}

READERS = [
    Reader(
        "lines-lone-lf",
        "https://github.com/psf/requests/pull/3984",
        "After a CR, a chunk of one LF leaves the parser waiting to skip another LF.",
        LINES,
        read_lines,
    ),
    Reader(
        "lines-empty-chunk",
        "https://github.com/softwaremill/jox/pull/370",
        "An empty chunk discards the line that is under way.",
        {**LINES, "empty_chunks": True},
        read_lines,
    ),
    Reader(
        "csv-doubled-quote",
        "https://github.com/lbdremy/node-csv-stream/issues/17",
        "A doubled quote is recognised only inside one chunk.",
        CSV,
        read_csv,
    ),
    Reader(
        "csv-line-end-guess",
        "https://github.com/mholt/PapaParse/pull/1134",
        "The file's line end is guessed from the first chunk, however short.",
        {**CSV, "whole_characters": True},
        read_csv,
    ),
    Reader(
        "jsonl-split-character",
        "https://github.com/LinusU/node-jsonlines/issues/7",
        "Each chunk is decoded as UTF-8 on its own.",
        {"drive": "chunks", "grammar": "jsonl"},
        read_jsonl,
    ),
    Reader(
        "sse-stale-cr",
        "https://github.com/ChatGPTBox-dev/chatGPTBox/pull/1036",
        "After a chunk that ends in a whole CRLF, a blank line of one LF is skipped.",
        SSE,
        read_sse,
    ),
    Reader(
        "sse-split-bom",
        "https://github.com/rexxars/eventsource-parser/pull/41",
        "A byte order mark is sought only in the first decoded chunk, even an empty one.",
        SSE,
        read_sse,
    ),
    Reader(
        "multipart-closing-window",
        "https://github.com/pallets/werkzeug/issues/3285",
        "A cut between the two closing hyphens adds the delimiter's CR to the last part.",
        MULTIPART,
        read_multipart,
    ),
    Reader(
        "multipart-header-cr",
        "https://github.com/fastify/busboy/pull/218",
        "A cut after the first CR of the headers' CRLF CRLF leaves it in the last header.",
        MULTIPART,
        read_multipart,
    ),
    Reader(
        "multipart-bom-in-body",
        "https://github.com/Http-Multipart-Data-Parser/HttpMultipartParser/issues/64",
        "A byte order mark is stripped from every read of up to 4,096 bytes.",
        MULTIPART,
        read_multipart,
    ),
]
