"""The adapter's side of protocol 1."""

import functools
import itertools
import json
import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, BinaryIO

from ._messages import Reply, Request, Splits, format_error, format_reply
from ._reader import Function, blocking, request_reader

Answer = Splits | Reply | Exception
Write = Callable[[str, list[list[bytes]]], Any]

_DEFAULT_BATCH = 64


class Adapter:
    """A first line, and the functions that answer the requests after it."""

    def __init__(
        self,
        answer: Callable[[list[Request]], Iterable[Answer]],
        write: Write | None,
        first_line: dict[str, Any],
    ) -> None:
        self._answer = answer
        self._write = write and blocking(write)
        if first_line.get("writes") and not write:
            raise TypeError("writes=True needs write=, a function of a path and blocks of records")
        defaults = {"protocol": 1, "drive": "ranges", "digests": True, "batch": _DEFAULT_BATCH}
        writes = {"writes": True} if write else {}
        fields = defaults | writes | first_line
        self.first_line = json.dumps(fields, default=os.fspath).encode() + b"\n"

    def run(self, requests: BinaryIO, replies: BinaryIO) -> None:
        """Answers until `requests` ends."""
        for line in itertools.chain([self.first_line], map(self.answer, requests)):
            replies.write(line)
            replies.flush()

    def answer(self, line: bytes) -> bytes:
        asked = json.loads(line)
        replies = ",".join(self._replies(asked.get("batch", [asked])))
        return (f'{{"batch":[{replies}]}}\n' if "batch" in asked else f"{replies}\n").encode()

    def _replies(self, batch: list[dict[str, Any]]) -> list[str]:
        written = [self._reply_to_write(fields) for fields in batch if "write" in fields]
        requests = [Request(fields) for fields in batch if "write" not in fields]
        answers = self._answer(requests) if requests else ()
        read = [_format(*pair) for pair in zip(answers, requests, strict=True)]
        if not written:
            return read
        return [(written if "write" in fields else read).pop(0) for fields in batch]

    def _reply_to_write(self, fields: dict[str, Any]) -> str:
        assert self._write, "splitcheck asks only an adapter that says it writes"
        blocks = [list(map(bytes.fromhex, block)) for block in fields["write"]]
        try:
            marks = self._write(fields["path"], blocks)
            # A writer that ends with `return file.write(...)` has no marks to give.
            listed = list(map(int, marks)) if isinstance(marks, (list, tuple)) else []
        except Exception as error:
            return format_error(error)
        return json.dumps({"written": True, "marks": listed})


def _format(answer: Answer, request: Request) -> str:
    if isinstance(answer, Exception):
        return format_error(answer)
    try:
        return format_reply(answer if isinstance(answer, Reply) else Reply(answer), request)
    except Exception as error:
        return format_error(error)


def _one_by_one(read: Callable[[Request], Answer]) -> Callable[[list[Request]], Iterable[Answer]]:
    def answer(request: Request) -> Answer:
        try:
            return read(request)
        except Exception as error:
            return error

    # Lazily, so that one request's generators are used up before the next is read.
    return lambda requests: map(answer, requests)


def adapter_for(
    read: Function,
    *,
    drive: str = "ranges",
    hidden: bool = False,
    write: Write | None = None,
    counted: Function | None = None,
    **first_line: Any,
) -> Adapter:
    if not callable(read):
        raise TypeError(f"the reader must be a function, and not {type(read).__name__}")
    offsets = first_line.get("offsets", False)
    answer = request_reader(read, drive, hidden=hidden, offsets=offsets, counted=counted)
    name = getattr(read, "__name__", "reader")
    return Adapter(_one_by_one(answer), write, {"name": name, "drive": drive} | first_line)


@functools.cache
def take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keeps standard input and output for the protocol. Whatever is printed goes to stderr.

    Serving does this. Call it sooner if an engine prints, or starts a process, as it loads.
    """
    streams = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return streams


def serve(read: Function, **keywords: Any) -> None:
    """Makes this program an adapter for `read`, until its input closes.

    drive="ranges"    read(path, start, length) -> records
    drive="size"      read(path, size or None) -> the records of each split
    drive="count"     read(path, count or None) -> the records of each split
    drive="chunks"    read(list of bytes) -> records

    Declared options and settings come as keyword arguments, unless `read` has a parameter named
    `request`, which gets the Request. The keywords are the fields of the first line, and:

    hidden=True       with size or count, `read` returns all the records as one list
    write=function    write(path, blocks of records) writes a file, and may return a list of marks
    counted=function  takes the arguments of `read`, and returns the engine's own count
    """
    adapter_for(read, **keywords).run(*take_standard_streams())


def serve_requests(
    read: Callable[[Request], Splits | Reply], *, write: Write | None = None, **first_line: Any
) -> None:
    """As `serve`, for a function that answers a whole request."""
    Adapter(_one_by_one(read), write, first_line).run(*take_standard_streams())


def serve_batches(
    answer: Callable[[list[Request]], Sequence[Answer]],
    *,
    write: Write | None = None,
    **first_line: Any,
) -> None:
    """As `serve_requests`, for an engine that reads many files sooner together.

    `answer` returns splits, a Reply or an exception for each request.
    """
    Adapter(answer, write, first_line).run(*take_standard_streams())
