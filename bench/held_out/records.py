"""Split readers of JSON Lines, XML, FASTQ and FASTA.

Where a record's start cannot be told from the bytes near a cut, the right reader finds it by a
scan from the start of the file.
"""

import math
import re
from bisect import bisect_left
from itertools import pairwise

from held_out.reader import (
    BOM,
    Reader,
    ReadError,
    Request,
    Splits,
    after_line_end,
    lines_from,
)
from splitcheck import Refused

FASTQ_INDEX_STEP = 10_000
MARKUP = re.compile(
    rb"""<!--.*?--> | <!\[CDATA\[.*?]]> | <\?.*?\?>
       | <!(?:[^"'>\[]|"[^"]*"|'[^']*')*[>\[]
       | <(?P<close>/?)(?P<name>[^\s/>]+)(?:[^"'>]|"[^"]*"|'[^']*')*>""",
    re.DOTALL | re.VERBOSE,
)


def jsonl_overrun(length: int) -> int:
    """The room that cuDF kept past a range of this length, for the rest of its last line."""
    return 3 * int(math.sqrt(math.ceil(length / 10) * 10_000))


def jsonl_split(data: bytes, start: int, end: int, fault: str) -> list[bytes]:
    """A split owns the lines that follow an LF inside it."""
    position = after_line_end(data, start) if start else 0
    records = []
    for offset, line in lines_from(data, position):
        if position > end:
            break
        if fault == "jsonl-long-record" and offset + len(line) > end + jsonl_overrun(end - start):
            raise ReadError("invalid JSON: the last line is cut short")
        position += len(line.removesuffix(b"\r") if fault == "jsonl-crlf-position" else line) + 1
        if record := (line if offset else line.removeprefix(BOM)).strip():
            records.append(record)
    return records


def read_jsonl(request: Request, fault: str) -> Splits:
    return [jsonl_split(request.data, start, end, fault) for start, end in request.spans]


def xml_rows(data: bytes) -> list[tuple[int, int]]:
    """The span of each row element that is not inside another."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise Refused("UTF-16")
    rows = []
    depth = start = 0
    for tag in MARKUP.finditer(data):
        if tag["name"] != b"row":
            continue
        if depth == 0:
            start = tag.start()
        if tag["close"]:
            depth -= 1
        elif not tag[0].endswith(b"/>"):
            depth += 1
        if depth == 0:
            rows.append((start, tag.end()))
    return rows


def java_length(data: bytes) -> int:
    return len(data.decode(errors="replace").encode("utf-16-le")) // 2


def read_xml(request: Request, fault: str) -> Splits:
    data = request.data
    rows = xml_rows(data)
    splits = []
    for start, end in request.spans:
        first, last = bisect_left(rows, (start, 0)), bisect_left(rows, (end, 0))
        if fault == "xml-adjacent-rows":
            while first < last < len(rows) and rows[last][0] == rows[last - 1][1]:
                last += 1
        # The decoder takes two characters at a time, so it is one ahead after an odd number.
        if fault == "xml-decoder-ahead" and first < last and rows[last - 1][0] == end - 1:
            last -= java_length(data[start:end]) % 2
        splits.append([data[begin:stop] for begin, stop in rows[first:last]])
    return splits


def fastq_heads(lines: list[bytes]) -> list[int]:
    """The number of each read's first line. Blank lines may lie between reads."""
    heads = []
    number = 0
    while number < len(lines):
        if lines[number].strip():
            heads.append(number)
            number += 4
        else:
            number += 1
    return heads


def read_fastq_ranges(request: Request, fault: str) -> Splits:
    offsets = [offset for offset, _ in lines_from(request.data)]
    lines = request.data.split(b"\n")
    heads = fastq_heads(lines)
    splits = []
    for start, end in request.spans:
        first, last = bisect_left(offsets, start), bisect_left(offsets, end)
        owned = heads[bisect_left(heads, first) : bisect_left(heads, last)]
        if fault == "fastq-quality-at":
            guess = next((n for n in range(first, last) if lines[n].startswith(b"@")), None)
            if guess is not None and guess not in owned[:1]:
                owned = list(range(guess, last, 4))
        splits.append([b"\n".join(lines[head : head + 4]) for head in owned])
    return splits


def read_fastq_indexed(request: Request, fault: str) -> Splits:
    """Gives each split an equal share of the reads, which it fetches by line number."""
    lines = request.data.split(b"\n")
    heads = fastq_heads(lines)
    count = request.count or 1
    splits = []
    for first, last in pairwise(len(heads) * k // count for k in range(count + 1)):
        owned = heads[first:last]
        if fault == "fastq-line-index" and owned and owned[0] >= FASTQ_INDEX_STEP:
            owned = [head + 1 for head in owned]
        splits.append([b"\n".join(lines[head : head + 4]) for head in owned])
    return splits


def read_fasta(request: Request, fault: str) -> Splits:
    data = request.data
    header = rb">" if fault == "fasta-gt-in-header" else rb"(?m)^>"
    starts = [match.start() for match in re.finditer(header, data)]
    records = [data[start:end] for start, end in pairwise([*starts, len(data)])]
    splits = []
    for start, end in request.spans:
        owned = records[bisect_left(starts, start) : bisect_left(starts, end)]
        batch = request.settings.get("batch_reads", len(records) + 1)
        step = batch + 1 if fault == "tuning-fasta-batch" else batch
        splits.append([r for at in range(0, len(owned), step) for r in owned[at : at + batch]])
    return splits


READERS = [
    Reader(
        "jsonl-long-record",
        "https://github.com/NVIDIA/cudf/issues/16123",
        "The end of a range's last line is sought only in a buffer sized from the range.",
        {"drive": "ranges", "grammar": "jsonl"},
        read_jsonl,
    ),
    Reader(
        "jsonl-crlf-position",
        "https://github.com/icanbwell/fhir-server/pull/2298",
        "The position grows by one byte for each line end, CRLF too, so a split stops late.",
        {"drive": "ranges", "grammar": "jsonl"},
        read_jsonl,
    ),
    Reader(
        "xml-adjacent-rows",
        "https://github.com/databricks/spark-xml/issues/171",
        "The split's end is checked only on bytes between rows, and there may be none.",
        {"drive": "ranges", "grammar": "xml"},
        read_xml,
    ),
    Reader(
        "xml-decoder-ahead",
        "https://github.com/databricks/spark-xml/pull/468",
        "A character left in the decoder counts as read, so a row on the last byte can be lost.",
        {"drive": "ranges", "grammar": "xml"},
        read_xml,
    ),
    Reader(
        "fastq-quality-at",
        "https://github.com/gjospin/PhyloSift/issues/235",
        "A split starts at its first line that begins with @, which may be qualities.",
        {"drive": "ranges", "grammar": "fastq"},
        read_fastq_ranges,
    ),
    Reader(
        "fastq-line-index",
        "https://github.com/arq5x/grabix/issues/21",
        "A split that starts past line 10,000 is fetched one line off.",
        {"drive": "count", "grammar": "fastq"},
        read_fastq_indexed,
    ),
    Reader(
        "fasta-gt-in-header",
        "https://github.com/PacificBiosciences/pbcore/issues/4",
        "Every > starts a record, even one inside a description.",
        {"drive": "ranges", "grammar": "fasta"},
        read_fasta,
    ),
    Reader(
        "tuning-fasta-batch",
        "https://github.com/NVlabs/nvbio/issues/31",
        "A full batch has consumed the next record's >, so that record is skipped.",
        {"drive": "ranges", "grammar": "fasta", "tuning": {"batch_reads": [65536, 256]}},
        read_fasta,
    ),
]
