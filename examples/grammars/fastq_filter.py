"""A FASTQ reader that drops the reads marked bad. Its filter runs past the end of the split."""

import json
import sys
from typing import BinaryIO


def seek_read(file: BinaryIO, start: int) -> None:
    """Goes to the first read that starts at or after `start`."""
    file.seek(start - 1)
    file.readline()
    while True:
        place = file.tell()
        title, _, plus = file.readline(), file.readline(), file.readline()
        file.seek(place)
        if not title or (title.startswith(b"@") and plus.startswith(b"+")):
            return
        file.readline()


def read_split(path: str, start: int, length: int) -> list[bytes]:
    reads = []
    with open(path, "rb") as file:
        if start > 0:
            seek_read(file, start)
        while file.tell() < start + length:
            lines = [file.readline() for _ in range(4)]
            while b" 1:Y:" in lines[0]:  # The fault: this loop ignores the split's end.
                lines = [file.readline() for _ in range(4)]
            if lines[0]:
                reads.append(b"".join(lines))
    return reads


print(json.dumps({"protocol": 1, "drive": "ranges", "filters": True}), flush=True)
for request in map(json.loads, sys.stdin):
    splits = [read_split(request["path"], start, length) for start, length in request["ranges"]]
    print(json.dumps({"splits": [[read.hex() for read in s] for s in splits]}), flush=True)
