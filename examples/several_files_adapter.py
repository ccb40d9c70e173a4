"""An adapter for a reader of several files. This one joins their bytes end to end: a fault."""

import json
import sys
from pathlib import Path


def read(paths: list[str], count: int) -> list[list[bytes]]:
    data = b"".join(Path(path).read_bytes() for path in paths)
    lines = data.removesuffix(b"\n").split(b"\n") if data else []
    return [lines[k * len(lines) // count : (k + 1) * len(lines) // count] for k in range(count)]


hello = {"protocol": 1, "name": "my-dataset", "drive": "count", "several_files": True}
print(json.dumps(hello), flush=True)
for request in map(json.loads, sys.stdin):
    splits = read(request["paths"], request["count"] or 1)
    print(json.dumps({"splits": [[line.hex() for line in s] for s in splits]}), flush=True)
