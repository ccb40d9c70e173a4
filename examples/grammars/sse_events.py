"""A parser of server-sent events that takes a CR at the end of a chunk for a whole line end."""

import json
import re
import sys


def parse(chunks: list[bytes]) -> list[bytes]:
    lines: list[bytes] = []
    rest = b""
    for chunk in chunks:
        *ended, rest = re.split(rb"\r\n|\r|\n", rest + chunk)  # The fault: an LF may come next.
        lines += ended
    events, data = [], []
    for number, line in enumerate(lines):
        text = line if number else line.removeprefix(b"\xef\xbb\xbf")
        field, _, value = text.partition(b":")
        if field == b"data":
            data.append(value.removeprefix(b" "))
        elif not text and data:
            events.append(b"\n".join(data))
            data = []
    return events


print(json.dumps({"protocol": 1, "drive": "chunks"}), flush=True)
for request in map(json.loads, sys.stdin):
    events = parse([bytes.fromhex(chunk) for chunk in request["chunks"]])
    print(json.dumps({"records": [event.hex() for event in events]}), flush=True)
