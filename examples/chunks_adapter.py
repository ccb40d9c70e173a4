"""An adapter for a parser that is fed in chunks. This one decodes each chunk alone: a fault."""

import json
import sys


def parse(chunks: list[bytes]) -> list[str]:
    text = "".join(chunk.decode(errors="replace") for chunk in chunks)
    return text.removesuffix("\n").split("\n") if text else []


print(json.dumps({"protocol": 1, "name": "my-parser", "drive": "chunks"}), flush=True)
for request in map(json.loads, sys.stdin):
    records = parse([bytes.fromhex(chunk) for chunk in request["chunks"]])
    print(json.dumps({"records": [record.encode().hex() for record in records]}), flush=True)
