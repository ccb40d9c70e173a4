"""The requests and replies of protocol 1, and their form as JSON."""

import itertools
import json
import zlib
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

Text = bytes | bytearray | memoryview | str
Row = Sequence[Text | int | float | None]
Record = Text | Row
Records = Iterable[Record]
Splits = Iterable[Records]

_TEXT = (bytes, str, bytearray, memoryview)
_HEX_OPTIONS = ("delimiter", "escape", "quote", "separator")
_LONGEST_MESSAGE = 2000
_RECORDS_PER_DIGEST_STEP = 1024


class Refused(Exception):
    """Raised by a reader for a file past a documented limit. It is counted, and is no failure."""


class Request:
    """One read. A field or an option that the request leaves out has the value given here."""

    path: str = ""
    paths: Sequence[str] = ()
    ranges: Sequence[Sequence[int]] = ()
    size: int | None = None
    count: int | None = None
    digests: bool = False
    read_sizes: Sequence[int] = ()
    resume_after: int | None = None
    dynamic_split: dict[str, int] | None = None

    delimiter: bytes | None = None
    escape: bytes | None = None
    quote: bytes | None = None
    separator: bytes | None = None
    skip_header: int = 0
    record_length: int = 0
    max_line_length: int = 0
    lines_per_split: int = 0
    buffer_size: int = 0
    encoding: str | None = None
    codec: str | None = None

    def __init__(self, fields: dict[str, Any]) -> None:
        self.__dict__.update(fields)
        #: The request as it was sent.
        self.fields = fields
        #: The options that are not at their defaults. Each is also an attribute.
        self.options: dict[str, Any] = {
            name: bytes.fromhex(value) if name in _HEX_OPTIONS else value
            for name, value in fields.get("options", {}).items()
        }
        self.__dict__.update(self.options)
        self.settings: dict[str, Any] = fields.get("settings", {})
        self.chunks: list[bytes] = list(map(bytes.fromhex, fields.get("chunks", ())))
        #: The number of fields in a row.
        self.columns: int = fields.get("columns", 1)


class Reply(NamedTuple):
    """An answer that holds more than the records of each split."""

    splits: Splits = ()
    #: The engine does not tell which split read a record. `splits` then counts as one list.
    hidden: bool = False
    #: The engine's own count of the records.
    counted: int | None = None
    #: Where each record starts in the decoded file, in the shape of `splits`.
    offsets: Iterable[Iterable[int]] | None = None
    #: In place of `splits`, from an engine that answers `Request.digests` itself.
    digests: Iterable[Sequence[int]] | None = None


def _bytes(text: Text) -> bytes:
    return text.encode("utf-8", "surrogateescape") if isinstance(text, str) else bytes(text)


def _field(field: object) -> bytes:
    if isinstance(field, _TEXT):
        return _bytes(field)
    if isinstance(field, (int, float)):
        return str(field).encode()
    raise TypeError(f"a field is bytes, text, a number or None, and not {type(field).__name__}")


def _row(record: object) -> Row:
    if not isinstance(record, (list, tuple)):
        raise TypeError(f"a record is bytes, text or a list of fields, not {type(record).__name__}")
    return record


def _format_record(record: Record) -> str:
    if isinstance(record, _TEXT):
        return f'"{_bytes(record).hex()}"'
    fields = ["null" if field is None else f'"{_field(field).hex()}"' for field in _row(record)]
    return f"[{','.join(fields)}]"


def _records(split: Any) -> Records:
    # Text can be iterated too, and would pass for a record for each character.
    if split is None or isinstance(split, _TEXT):
        raise TypeError(f"the reader gave {type(split).__name__} in place of a list of records")
    return split  # type: ignore[no-any-return]


def _format_split(split: Any) -> str:
    if type(split) is list:
        if not split:
            return "[]"
        try:
            if type(split[0]) is bytes:
                return '["' + '","'.join(map(bytes.hex, split)) + '"]'
            if type(split[0]) is str:
                return '["' + '","'.join(map(bytes.hex, map(str.encode, split))) + '"]'
        except (TypeError, UnicodeError):
            pass  # Records of several kinds, or text that stands for bytes that are not UTF-8.
    # Each is taken as it comes, since a generator may reuse its buffer.
    records = [f'"{r.hex()}"' if type(r) is bytes else _format_record(r) for r in _records(split)]
    return f"[{','.join(records)}]"


def _digested_bytes(record: Record) -> bytes:
    if isinstance(record, _TEXT):
        return _bytes(record)
    return b",".join(
        [b"NULL" if f is None else b'"%b"' % _field(f).replace(b'"', b'""') for f in _row(record)]
    )


def _digest(split: Records) -> tuple[int, int, int, int]:
    count = crc_sum = crc = length = 0
    records = (r if type(r) is bytes else _digested_bytes(r) for r in _records(split))
    while some := list(itertools.islice(records, _RECORDS_PER_DIGEST_STEP)):
        count += len(some)
        crc_sum += sum(map(zlib.crc32, some))
        joined = b"\n".join([*some, b""])
        crc = zlib.crc32(joined, crc)
        length += len(joined)
    return count, crc_sum % 2**64, crc, length


def format_reply(reply: Reply, request: Request) -> str:
    """Runs the reader, if `reply` holds its generators, and so raises what it raises."""
    splits = reply.splits
    as_one = reply.hidden or "chunks" in request.fields
    if as_one and not (type(splits) is list and len(splits) == 1):
        splits = [itertools.chain.from_iterable(map(_records, splits))]
    if request.digests:
        digests = map(_digest, splits) if reply.digests is None else reply.digests
        text = f'"digests":{json.dumps(list(digests))},"hidden":{json.dumps(as_one)}'
    elif as_one:
        text = f'"records":{"".join(map(_format_split, splits))}'
    else:
        text = f'"splits":[{",".join(map(_format_split, splits))}]'
        if reply.offsets is not None:
            text += f',"offsets":{json.dumps([list(map(int, split)) for split in reply.offsets])}'
    if reply.counted is not None:
        text += f',"counted":{int(reply.counted)}'
    return f"{{{text}}}"


def format_error(error: BaseException) -> str:
    if isinstance(error, Refused):
        return json.dumps({"refused": str(error)[:_LONGEST_MESSAGE] or "no reason was given"})
    return json.dumps({"error": f"{type(error).__name__}: {error}"[:_LONGEST_MESSAGE]})
