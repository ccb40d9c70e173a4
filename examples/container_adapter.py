"""An adapter for a binary container. Its reader takes any marker for a record's start: a fault."""

import json
import sys
from pathlib import Path

MARKER = b"\xceREC"


def write(path: str, blocks: list[list[bytes]]) -> None:
    records = [record for block in blocks for record in block]
    Path(path).write_bytes(b"".join(MARKER + len(r).to_bytes(4, "big") + r for r in records))


def read_split(path: str, start: int, length: int) -> list[bytes]:
    data = Path(path).read_bytes()
    records = []
    at = data.find(MARKER, start)
    while 0 <= at < min(start + length, len(data)):
        end = at + 8 + int.from_bytes(data[at + 4 : at + 8], "big")
        records.append(data[at + 8 : end])
        at = end
    return records


hello = {"protocol": 1, "name": "my-format", "drive": "ranges", "writes": True, "suffix": ".rec"}
print(json.dumps(hello), flush=True)
for request in map(json.loads, sys.stdin):
    if "write" in request:
        write(request["path"], [[bytes.fromhex(r) for r in block] for block in request["write"]])
        print(json.dumps({"written": True}), flush=True)
        continue
    splits = [read_split(request["path"], start, length) for start, length in request["ranges"]]
    print(json.dumps({"splits": [[record.hex() for record in s] for s in splits]}), flush=True)
