"""Adapters for chunks, containers and several files. The argument names one, and its trait."""

import codecs
import os
import struct
import sys
import zlib
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "adapters" / "python"))
from splitcheck import Refused, Reply, serve_requests

kind, trait = sys.argv[1].split(":")
LF_LINES = {"line_ends": ["lf"], "terminator": "strip", "bom": "keep", "empty_lines": "keep"}


def parse_chunks(request):
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    lines, carry, after_cr, ends_at_cr = [], "", False, True
    for index, chunk in enumerate(request.chunks):
        if trait == "empty-ends" and not chunk:
            break
        text = decoder.decode(chunk, final=trait == "decoded-alone")
        if trait == "first-decides" and index == 0:
            ends_at_cr = "\r" in text
        if trait == "part-line-dropped":
            carry = ""
        if trait == "carry-limit":
            carry = carry[:8192]
        if trait == "comment-forgotten" and request.settings["comment"] and carry.startswith("rem"):
            carry = ""
        forgets = trait == "cr-settled" or (trait == "fast-path" and request.settings["fast"])
        if text:
            skips_lf, after_cr = after_cr and not forgets, text.endswith("\r")
            text = text.removeprefix("\n") if skips_lf else text
        text = text.replace("\r\n", "\n").replace("\r", "\n") if ends_at_cr else text
        *whole, carry = (carry + text).split("\n")
        most = {"first-record-only": 1, "batch-limit": 1000}.get(trait) if index else None
        lines += whole[:most]
    if carry and not (trait == "tail-not-flushed" and len(request.chunks) > 1):
        lines.append(carry)
    comment = request.settings["comment"]
    return Reply(
        [[x.encode() for x in lines if not (comment and x.startswith(comment))]], hidden=True
    )


SYNC = b"\x00sync-marker-16\xff"
SEARCHES = ("right-search", "false-marker", "marker-across-buffer")


def write_box(path, blocks):
    sizes = [len(record) for block in blocks for record in block]
    if trait == "refuses-nearly-all" and set(sizes) != {4}:
        raise Refused("records have four bytes")
    if trait == "right-small-only" and sum(sizes) + len(blocks) > 60:
        raise Refused("it is too large")
    if trait == "writer-crashes" and [] in blocks:
        os.abort()
    parts, row = [b"BOX1"], 0
    for block in blocks:
        records = list(block)
        if trait == "numbers-restart" and row <= 1 < row + len(records):
            records.insert(1 - row, b"deleted")
        row += len(records)
        body = b"".join(struct.pack(">I", len(record)) + record for record in records)
        body = zlib.compress(body, 1) if trait.endswith("deflated") else body
        if trait in SEARCHES and trait != "false-marker" and SYNC in body:
            raise Refused("a block cannot hold the marker")
        parts.append(SYNC + struct.pack(">II", len(records), len(body)) + body)
    Path(path).write_bytes(b"".join(parts))


def first_block(data, start):
    if trait not in SEARCHES:
        return 4
    step = 65536 if trait == "marker-across-buffer" else len(data)
    found = (data.find(SYNC, at, at + step) for at in range(start, len(data), step))
    return next((at for at in found if at >= 0), len(data))


def owns(start, end, at, past):
    if trait.startswith("every-overlap"):
        return at < end and start < past
    if trait == "marker-across-cut":
        return start <= at <= end - len(SYNC)
    place = {"right-midpoint": (at + past) // 2, "right-first-byte": at + 23}.get(trait, at)
    return start <= place < end


def read_box(request):
    data, splits, counted = Path(request.path).read_bytes(), [], 0
    for start, length in request.ranges:
        records, at = [], first_block(data, start)
        while at < min(len(data), start + length):
            count, size = struct.unpack_from(">II", data, at + len(SYNC))
            block, at = at, at + 24 + size
            counted += count
            if not owns(start, start + length, block, at):
                continue
            if trait == "footer-field" and count == 0 and start > 0:
                break
            body, done = data[block + 24 : at], 0
            body = zlib.decompress(body) if trait.endswith("deflated") else body
            for _ in range(min(count, 1024) if trait == "one-batch" else count):
                (size,) = struct.unpack_from(">I", body, done)
                records.append(body[done + 4 : done + 4 + size])
                done += 4 + size
            if trait == "first-block-only" and start > 0:
                break
        splits.append(records[:1] + records[2:] if trait == "numbers-restart" else records)
    return Reply(
        splits, counted=counted if trait == "count-ignores-range" else sum(map(len, splits))
    )


def read_files(request):
    stream, stored = b"", 0
    for index, path in enumerate(request.paths[: 100 if trait == "first-hundred" else None]):
        data = Path(path).read_bytes()
        if trait == "empty-ends" and not data:
            break
        header = 0 if trait == "header-once" and index else request.skip_header or 0
        data = b"".join(data.split(b"\n", header)[header:])
        stored += len(data)
        stream += data + (b"\n" if data and data[-1] != 10 and trait != "lines-join" else b"")
    size = stored if trait == "added-bytes" and request.size else len(stream)
    splits, at = {}, 0
    for line in stream.removesuffix(b"\n").split(b"\n") if stream else []:
        if at < size:
            splits.setdefault(at // (request.size or size), []).append(line)
        at += len(line) + 1
    return list(splits.values())


if kind == "chunks":
    serve_requests(
        parse_chunks,
        drive="chunks",
        empty_chunks=True,
        dialect=LF_LINES | {"line_ends": ["lf", "crlf", "cr"], "bytes": "utf8"},
        settings={"comment": [None, "rem"]},
        tuning={"fast": [False, True]},
    )
elif kind == "box":
    serve_requests(read_box, write=write_box, suffix=".box")
else:
    serve_requests(
        read_files, drive="size", several_files=True, options=["skip_header"], dialect=LF_LINES
    )
