"""An XML reader that starts each split at the next <row> tag, even one that is inside a row."""

import json
import re
import sys
from pathlib import Path

ROW = re.compile(rb"<row[\s/>]")
MARKUP = re.compile(
    rb"""<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|<[^>"']*(?:(?:"[^"]*"|'[^']*')[^>"']*)*>""",
    re.DOTALL,
)


def read_split(path: str, start: int, length: int) -> list[bytes]:
    data = Path(path).read_bytes()
    found = ROW.search(data, start)  # The fault: this may not be a child of the root.
    first = 0 if start == 0 else found.start() if found else len(data)
    rows, row_start, depth = [], 0, 0
    for tag in MARKUP.finditer(data, first):
        if tag[0][1] in b"!?" or (depth == 0 and not ROW.match(tag[0])):
            continue
        if depth == 0 and (row_start := tag.start()) >= start + length:
            break
        depth += -1 if tag[0].startswith(b"</") else not tag[0].endswith(b"/>")
        if depth == 0:
            rows.append(data[row_start : tag.end()])
    return rows


print(json.dumps({"protocol": 1, "drive": "ranges"}), flush=True)
for request in map(json.loads, sys.stdin):
    splits = [read_split(request["path"], start, length) for start, length in request["ranges"]]
    print(json.dumps({"splits": [[row.hex() for row in s] for s in splits]}), flush=True)
