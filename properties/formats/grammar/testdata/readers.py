"""Serves a reader of a bundled grammar: readers.py GRAMMAR QUIRK. A quirk is a fault, or a rule of
ownership other than that of the first byte."""

import re
import sys
from pathlib import Path

from splitcheck import serve

GRAMMAR, QUIRK = sys.argv[1:]

MARKUP = re.compile(
    rb"""<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|<[^>"']*(?:(?:"[^"]*"|'[^']*')[^>"']*)*>""",
    re.DOTALL,
)
ROW = re.compile(rb"<row[\s/>]")
LINE = re.compile(rb".+\n?")
FASTQ_READ = re.compile(rb"(?:.*\n?){4}")
STARTS = {
    "jsonl": rb"^.",
    "fasta": rb"^>",
    "fastq": rb"^@(?=.*\n.*\n\+)",
    "xml": ROW.pattern,
    "xml-nested": ROW.pattern,
    "marker-in-title": rb">",
    "quality-as-title": rb"^@",
    "longer-name": rb"<row(?:[\s/>]|id)",
}
START = re.compile(STARTS.get(QUIRK, STARTS.get(GRAMMAR, b"")), re.MULTILINE)


def xml_spans(data, at):
    depth = 0
    for tag in MARKUP.finditer(data, at):
        if tag[0][1] in b"!?" or (
            depth == 0 and not ROW.match(tag[0]) and not 0 < at == tag.start()
        ):
            continue
        if depth == 0:
            start = tag.start()
        depth += -1 if tag[0].startswith(b"</") else not tag[0].endswith(b"/>")
        if depth == 0:
            yield start, tag.end()


def spans(data, at):
    """The records from `at`, which is 0 or the start of one."""
    if GRAMMAR.startswith("xml"):
        return xml_spans(data, at)
    pattern = {"jsonl": LINE, "fastq": FASTQ_READ}.get(GRAMMAR) or re.compile(
        rb".+(?:\n(?!>).*)*\n?"
    )
    return (found.span() for found in pattern.finditer(data, at) if found[0])


def read_range(path, start, length):
    data, end = Path(path).read_bytes(), start + length
    found = START.search(data, max(start - 3, 0) if QUIRK == "cut-tag-twice" else start)
    at = found.start() if found else len(data)
    from_the_top = start == 0 or QUIRK in ("from-the-top", "last-byte", "middle-byte")
    records, last_end, dropped = [], None, False
    for first, after in spans(data, 0 if from_the_top else at):
        owner = {
            "byte-before": max(first - 1, 0),
            "middle-byte": (first + after) // 2,
            "last-byte": after - 1,
        }.get(QUIRK, first)
        runs_on = (QUIRK == "touching-rows" and first == last_end) or (
            QUIRK == "filter-runs-on" and dropped
        )
        if owner + (3 if QUIRK == "cut-tag-lost" else 0) >= end and not runs_on:
            break
        if QUIRK == "batch-1000" and start > 0 and len(records) == 1000:
            break
        last_end = after
        record = data[first : min(after, end + 100_000) if QUIRK == "long-row-100000" else after]
        dropped = QUIRK.startswith("filter") and b" 1:Y:" in record.partition(b"\n")[0]
        torn = QUIRK == "tag-across-4096" and start > 0 and (first - start) % 4096 > 4092
        if (owner >= start or QUIRK == "cut-tag-twice") and not dropped and not torn:
            records.append(record)
    return records


def sse_lines(chunks):
    """Gives each line with the number of the chunk that ends it."""
    rest, after_cr = b"", False
    only_cr = QUIRK == "first-chunk-decides" and chunks and re.fullmatch(rb"[^\r\n]*\r", chunks[0])
    for number, chunk in enumerate(chunks):
        step = 10_000 if QUIRK == "settles-cr-10000" else len(chunk)
        for at in range(0, len(chunk), step):
            text = chunk[at : at + step]
            if QUIRK == "decodes-each-chunk":
                text = text.decode(errors="replace").encode()
            if after_cr and QUIRK != "settles-cr" and at == 0:
                text = text.removeprefix(b"\n")
            after_cr = text.endswith(b"\r")
            if after_cr and QUIRK == "held-cr-never-flushed" and number + 1 == len(chunks):
                text = text[:-1]
            ended = re.split(rb"\r\n?" if only_cr else rb"\r\n?|\n", text)
            if QUIRK != "part-line-dropped":
                ended[0] = rest + ended[0]
            rest = ended.pop()
            yield from ((number, line) for line in ended)


def read_sse(chunks):
    events, data, last_chunk = [], [], None
    for index, (number, line) in enumerate(sse_lines(chunks)):
        text = line if index else line.removeprefix(b"\xef\xbb\xbf")
        if text.partition(b":")[0] == b"data":
            data.append(text[4:])
        elif data and not text:
            if not (QUIRK == "one-event-per-chunk" and 0 < number == last_chunk):
                events.append(b"\n".join(data))
            data, last_chunk = [], number
    return events


def read_multipart(chunks):
    delimiter = b"\r\n--boundary"
    parts, pending = [b""], b"\r\n"
    for chunk in chunks:
        *ended, pending = (pending + chunk).split(delimiter)
        for text in ended:
            parts[-1] += text
            parts.append(b"")
        if QUIRK == "cr-leaks" and pending.endswith(b"\r"):
            parts[-1] += pending
            pending = b""
    return parts[1:-1]


if GRAMMAR in ("sse", "multipart"):
    serve(read_sse if GRAMMAR == "sse" else read_multipart, drive="chunks", grammar=GRAMMAR)
else:
    serve(read_range, grammar=GRAMMAR, filters=QUIRK.startswith("filter"))
