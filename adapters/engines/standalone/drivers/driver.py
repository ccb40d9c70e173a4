"""Stands in for the splitcheck package in an exported script. What is not used is left out."""

import os
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

REQUESTS: list[dict[str, Any]] = []

Record = Any
Records = Any
Row = Any
Splits = Any


class Refused(Exception):
    pass


class Request:
    """The arguments of one read."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = fields
        self.options = {
            name: bytes.fromhex(value)
            if name in ("delimiter", "escape", "quote", "separator")
            else value
            for name, value in fields["options"].items()
        }
        vars(self).update({"settings": {}, "columns": 1, "skip_header": 0} | fields | self.options)
        self.path = os.path.abspath(fields.get("path", ""))
        self.paths = [os.path.abspath(path) for path in fields.get("paths", [])]
        self.chunks = [bytes.fromhex(chunk) for chunk in fields.get("chunks", [])]

    def __getattr__(self, unset: str) -> Any:
        return None


class Reply(NamedTuple):
    splits: Any = ()
    hidden: bool = False
    counted: Any = None
    offsets: Any = None
    digests: Any = None


def serve_requests(read: Callable[[Request], Any], **_: Any) -> None:
    for fields in REQUESTS:
        print({key: fields[key] for key in ("ranges", "size", "count", "chunks") if key in fields})
        reply = read(Request(fields))
        if isinstance(reply, Exception):
            raise reply
        for split in getattr(reply, "splits", reply):
            print("  ", list(split))
        for name in ("counted", "offsets"):
            if getattr(reply, name, None) is not None:
                print("  ", name, getattr(reply, name))


def serve_batches(answer: Callable[[list[Request]], Sequence[Any]], **_: Any) -> None:
    serve_requests(lambda request: answer([request])[0])


def take_standard_streams() -> None:
    pass
