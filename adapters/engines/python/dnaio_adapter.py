"""dnaio's read_chunks, which Cutadapt divides its input with. Each chunk is a split."""

import io
import math
import re
from pathlib import Path
from typing import Any

import dnaio

from bundled import chosen, serve
from splitcheck import Refused, Request, Splits

RECORD = {"fastq": rb"(?:[^\n]*(?:\n|\Z)){4}", "fasta": rb"(?s).+?(?:\n(?=>)|\Z)"}


def buffer_size(request: Request, kind: str) -> int:
    """The asked size, or the first multiple of it that holds what dnaio needs at once."""
    content = Path(request.path).read_bytes()
    if not request.size:
        return len(content) + 1
    lengths = [*map(len, re.findall(RECORD[kind], content)), 0]
    # A FASTQ chunk holds "an even number of records", and a FASTA one ends at the next ">".
    pairs = [a + b for a, b in zip(lengths[::2], lengths[1::2], strict=False)]
    needed = max(pairs if kind == "fastq" else lengths, default=0) + 1
    size = math.ceil(needed / request.size) * request.size
    if size > len(content) > request.size:
        raise Refused('a record, or a pair of reads, "larger than buffer_size"')
    return size


def read(request: Request) -> Splits:
    kind = chosen(RECORD)
    with open(request.path, "rb", buffering=0) as file:
        for chunk in dnaio.read_chunks(file, buffer_size(request, kind)):
            reads: Any = dnaio.open(io.BytesIO(chunk), fileformat=kind)
            yield [(one.name, one.sequence, one.qualities) for one in reads]


if __name__ == "__main__":
    readers = {kind: (read, {"drive": "size", "grammar": kind}) for kind in RECORD}
    serve("dnaio", dnaio.__version__, **readers)
