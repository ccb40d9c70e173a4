import json
import sys


def read_split(path: str, start: int, length: int) -> list[bytes]:
    with open(path, "rb") as file:
        if start > 0:  # The line that is under way belongs to an earlier split.
            file.seek(start - 1)
            file.readline()
        lines = []
        while file.tell() < start + length and (line := file.readline()):
            lines.append(line.removesuffix(b"\n"))
        return lines


print(json.dumps({"protocol": 1, "name": "my-reader", "drive": "ranges"}), flush=True)
for request in map(json.loads, sys.stdin):
    splits = [read_split(request["path"], start, length) for start, length in request["ranges"]]
    print(json.dumps({"splits": [[line.hex() for line in s] for s in splits]}), flush=True)
