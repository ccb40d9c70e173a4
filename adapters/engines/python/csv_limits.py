"""What a CSV adapter must know of a file to tell an engine's documented limits from its faults."""

import functools
import os
import re
from dataclasses import dataclass

from bundled import paths_of
from splitcheck import Refused, Request


@dataclass
class Shape:
    """Lengths and offsets are in bytes, and take in a row's line end."""

    longest_row: int
    first_row_ends: list[int]  # Of the first two rows that are not blank.
    quoted_line_end: bool
    line_end: str = ""  # The first that ends a row.


def shapes_of(
    request: Request, escape: str | None = None, comment: str | None = None, skip: int = 0
) -> list[Shape]:
    """One for each file, as read by an engine that has been given these settings."""
    syntax = quote_of(request), escape, comment, skip
    return [_measure(path, os.stat(path).st_mtime_ns, *syntax) for path in paths_of(request)]


@functools.lru_cache(maxsize=256)
def _measure(
    path: str,
    _modified: int,
    quote: str,
    escape: str | None,
    comment: str | None,
    skip: int,
) -> Shape:
    shape = Shape(0, [], False)
    start = end = 0
    quoted = False
    with open(path, encoding="latin-1", newline="") as file:
        for number, line in enumerate(file):
            end += len(line)
            if number >= skip and quote in line:
                quoted = _ends_in_quotes(line, quoted, quote, escape, comment)
            if quoted:
                shape.quoted_line_end = True
                continue
            shape.line_end = shape.line_end or line[len(line.rstrip("\r\n")) :]
            if len(shape.first_row_ends) < 2:
                text = line.removeprefix("\xef\xbb\xbf") if start == 0 else line
                shape.first_row_ends += [end] if text.strip(" \t\r\n") else []
            shape.longest_row = max(shape.longest_row, end - start)
            start = end
    shape.longest_row = max(shape.longest_row, end - start)
    return shape


def _ends_in_quotes(
    line: str, quoted: bool, quote: str, escape: str | None, comment: str | None
) -> bool:
    if escape:
        line = re.sub(f"{re.escape(escape)}.", "", line)
    if not comment:
        return quoted ^ (line.count(quote) % 2 == 1)
    for stretch in line.split(quote)[:-1]:
        if not quoted and comment in stretch:
            return False
        quoted = not quoted
    return quoted


def refuse_quoted_line_ends(shapes: list[Shape], documentation: str) -> None:
    if any(shape.quoted_line_end for shape in shapes):
        raise Refused(f"a quoted line end: {documentation}")


def has_header(request: Request) -> bool:
    if request.skip_header > 1:
        raise Refused("a header of more than one row, which the adapter has no way to ask for")
    return request.skip_header == 1


def quote_of(request: Request) -> str:
    return (request.quote or b'"').decode("latin-1")


def column_names(request: Request) -> list[str]:
    return [f"c{i}" for i in range(request.columns)]


def sql_text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"
