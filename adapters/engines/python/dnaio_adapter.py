"""dnaio's read_chunks, which Cutadapt divides its input with. Each chunk is a split."""

import io
import os
import re
from pathlib import Path
from typing import Any

import dnaio

from bundled import chosen, serve
from splitcheck import Refused, Request, Splits

RECORD = {"fastq": rb"(?:[^\n]*(?:\n|\Z)){4}", "fasta": rb"(?s).+?(?:\n(?=>)|\Z)"}


def read(request: Request) -> Splits:
    kind = chosen(RECORD)
    size = request.size or os.path.getsize(request.path) + 1
    try:
        with open(request.path, "rb", buffering=0) as file:
            for chunk in dnaio.read_chunks(file, size):
                reads: Any = dnaio.open(io.BytesIO(chunk), fileformat=kind)
                yield [(one.name, one.sequence, one.qualities) for one in reads]
    except OverflowError as error:
        # A FASTQ chunk holds "an even number of records", and a FASTA one ends at the next ">".
        lengths = [*map(len, re.findall(RECORD[kind], Path(request.path).read_bytes())), 0]
        pairs = [a + b for a, b in zip(lengths[::2], lengths[1::2], strict=False)]
        if max(pairs if kind == "fastq" else lengths, default=0) >= size:
            raise Refused('a record, or a pair of reads, "larger than buffer_size"') from error
        raise


if __name__ == "__main__":
    readers = {kind: (read, {"drive": "size", "grammar": kind}) for kind in RECORD}
    serve("dnaio", dnaio.__version__, **readers)
