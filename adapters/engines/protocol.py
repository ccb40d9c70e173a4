"""The adapter's side of protocol 1, for readers in Python.

An adapter is a function from a Request to its splits, each an iterable of records:

    serve(read, name="mine", drive="size")
"""

import json
import os
import sys
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

Row = Sequence[bytes | str | None]
Record = bytes | Row
Splits = Iterable[Iterable[Record]]
Json = dict[str, Any]


class Refused(Exception):
    """The request is past a documented limit of the engine."""


@dataclass(frozen=True)
class Request:
    path: str
    ranges: list[list[int]]
    size: int | None
    count: int | None
    columns: list[str]  # A name for each field of a row.
    digests: bool
    dynamic_split: dict[str, int] | None
    # Options. None and 0 stand for the engine's default.
    delimiter: bytes | None
    escape: bytes | None
    quote: bytes | None
    skip_header: int
    buffer_size: int


def _parse(fields: Json) -> Request:
    options = fields["options"]
    return Request(
        path=fields["path"],
        ranges=fields.get("ranges", []),
        size=fields.get("size"),
        count=fields.get("count"),
        columns=[f"c{i}" for i in range(fields.get("columns", 1))],
        digests=fields.get("digests", False),
        dynamic_split=fields.get("dynamic_split"),
        delimiter=bytes.fromhex(options.get("delimiter", "")) or None,
        escape=bytes.fromhex(options.get("escape", "")) or None,
        quote=bytes.fromhex(options.get("quote", "")) or None,
        skip_header=options.get("skip_header", 0),
        buffer_size=options.get("buffer_size", 0),
    )


def _bytes(field: bytes | str) -> bytes:
    return field.encode() if isinstance(field, str) else field


def _hex(record: Record) -> str | list[str | None]:
    if isinstance(record, bytes):
        return record.hex()
    return [None if field is None else _bytes(field).hex() for field in record]


def _format_row(row: Row) -> bytes:
    return b",".join(
        [b"NULL" if f is None else b'"%b"' % _bytes(f).replace(b'"', b'""') for f in row]
    )


def _digest(records: Iterable[Record]) -> tuple[int, int]:
    count = crc_sum = 0
    for record in records:
        count += 1
        crc_sum += zlib.crc32(record if isinstance(record, bytes) else _format_row(record))
    return count, crc_sum % 2**64


def reply_with(splits: Splits, request: Request, hidden: bool = False) -> Json:
    """The reply to `request`. An engine that hides its splits gives all its records as one."""
    if request.digests:
        return {"digests": [_digest(split) for split in splits], "hidden": hidden}
    listed = [[_hex(record) for record in split] for split in splits]
    return {"records": listed[0]} if hidden else {"splits": listed}


def reply_for(error: Exception) -> Json:
    if isinstance(error, Refused):
        return {"refused": str(error)}
    return {"error": f"{type(error).__name__}: {error}"[:2000]}


def take_standard_output() -> Callable[[Json], None]:
    """Returns the only way to speak to the harness. What the engine prints goes to stderr."""
    output = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    return lambda message: print(json.dumps(message), file=output, flush=True)


def serve_batches(
    answer: Callable[[list[Request]], list[Json]], say: Callable[[Json], None], **hello: object
) -> None:
    say({"protocol": 1, "digests": True, **hello})
    for line in sys.stdin.buffer:
        asked = json.loads(line)
        replies = answer([_parse(fields) for fields in asked.get("batch", [asked])])
        say({"batch": replies} if "batch" in asked else replies[0])


def serve(read: Callable[[Request], Splits], hidden: bool = False, **hello: object) -> None:
    """Answers requests until the input closes. An exception from `read` is the engine's error."""

    def answer(request: Request) -> Json:
        try:
            return reply_with(read(request), request, hidden)
        except Exception as error:
            return reply_for(error)

    serve_batches(lambda requests: list(map(answer, requests)), take_standard_output(), **hello)
