"""A right adapter for lines that end in LF, in steps that a test can replace one by one."""

import json
import os
import sys
from typing import Any

Json = dict[str, Any]


class Base:
    def hello(self) -> Json:
        return {"protocol": 1, "name": "scripted", "drive": "ranges"}

    def load(self, request: Json) -> bytes:
        with open(request["path"], "rb") as file:
            return file.read()

    def lines(self, data: bytes, start: int, end: int) -> list[tuple[int, bytes]]:
        """The lines that start in [start, end), with their offsets."""
        at = data.find(b"\n", start - 1) + 1 or len(data) if start else 0
        found = []
        while at < min(end, len(data)):
            stop = data.find(b"\n", at) + 1 or len(data)
            found.append((at, data[at:stop].removesuffix(b"\n")))
            at = stop
        return found

    def read(self, data: bytes, start: int, end: int) -> list[bytes]:
        return [line for _, line in self.lines(data, start, end)]

    def plan(self, request: Json, size: int) -> list[tuple[int, int]]:
        if "ranges" in request:
            return [(start, start + length) for start, length in request["ranges"]]
        if count := request.get("count"):
            return [(size * k // count, size * (k + 1) // count) for k in range(count)]
        step = request.get("size") or size or 1
        return [(start, start + step) for start in range(0, size or 1, step)]

    def answer(self, request: Json) -> Json:
        if "batch" in request:
            return {"batch": [self.answer(one) for one in request["batch"]]}
        data = self.load(request)
        splits = [self.read(data, start, end) for start, end in self.plan(request, len(data))]
        return {"splits": [[record.hex() for record in split] for split in splits]}

    def encode(self, message: Json) -> bytes:
        return json.dumps(message).encode() + b"\n"

    def say(self, message: Json) -> None:
        sys.stdout.buffer.write(self.encode(message))
        sys.stdout.buffer.flush()

    def serve(self) -> None:
        self.say(self.hello())
        with open(os.environ["REQUEST_LOG"], "a", buffering=1) as log:
            for line in sys.stdin:
                log.write(line)
                self.say(self.answer(json.loads(line)))
