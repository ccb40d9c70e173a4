"""What a reader of this set is, and what it is asked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

Splits = list[list[bytes]]
Blocks = list[list[bytes]]

BOM = b"\xef\xbb\xbf"
LF_DIALECT: dict[str, Any] = {
    "line_ends": ["lf"],
    "terminator": "strip",
    "bom": "keep",
    "empty_lines": "keep",
    "bytes": "any",
}


class ReadError(Exception):
    """The reader fails, as the one in the report did."""


@dataclass(frozen=True)
class Request:
    """A read request, with its files' bytes in place of their paths."""

    files: list[bytes] = field(default_factory=list)
    chunks: list[bytes] = field(default_factory=list)
    spans: list[tuple[int, int]] = field(default_factory=list)  # Half-open: (start, end).
    size: int | None = None
    count: int | None = None
    options: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def data(self) -> bytes:
        return self.files[0]


@dataclass(frozen=True)
class Reader:
    """`read` and `count` have the fault when given `name`, and are right when given ""."""

    name: str
    report: str
    fault: str
    first_line: dict[str, Any]
    read: Callable[[Request, str], Splits]
    write: Callable[[Blocks], bytes] | None = None
    count: Callable[[Request, str], int] | None = None


def lines_from(data: bytes, offset: int = 0) -> Iterator[tuple[int, bytes]]:
    """The offset and bytes of each line from `offset` on, without its LF."""
    while offset < len(data):
        end = after_line_end(data, offset)
        yield offset, data[offset:end].removesuffix(b"\n")
        offset = end


def after_line_end(data: bytes, offset: int) -> int:
    """The offset after the first LF at or past `offset`, or else the end of the data."""
    return data.find(b"\n", offset) + 1 or len(data)
