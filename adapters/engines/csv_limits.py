"""What a CSV adapter must know of a file to tell an engine's documented limits from its faults."""

import functools
import os
from dataclasses import dataclass

from protocol import Refused, Request


@dataclass
class Shape:
    longest_row: int = 0  # In bytes, with its line end.
    first_row_end: int = 0  # Past the first row that is not blank; 0 if there is none.
    quoted_line_end: bool = False


def shape_of(path: str) -> Shape:
    return _measure(path, os.stat(path).st_mtime_ns)


@functools.lru_cache(maxsize=64)
def _measure(path: str, _modified: int) -> Shape:
    shape = Shape()
    start = end = quotes = 0
    with open(path, encoding="latin-1", newline="") as file:
        for line in file:
            end += len(line)
            quotes += line.count('"')
            if quotes % 2:
                shape.quoted_line_end = True
                continue
            text = line.removeprefix("\xef\xbb\xbf") if start == 0 else line
            if not shape.first_row_end and text.strip(" \t\r\n"):
                shape.first_row_end = end
            shape.longest_row = max(shape.longest_row, end - start)
            start = end
    return shape


def refuse_quoted_line_ends(request: Request) -> None:
    if request.quote and shape_of(request.path).quoted_line_end:
        raise Refused("a quoted line end, in a mode that splits at any line end")


def has_header(request: Request) -> bool:
    if request.skip_header > 1:
        raise Refused("a header of more than one row")
    return request.skip_header == 1


def quote_of(request: Request) -> str:
    return (request.quote or b'"').decode()
