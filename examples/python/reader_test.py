"""Run with pytest."""

import splitcheck


def read_split(path, start, length):
    with open(path, "rb") as file:
        if start > 0:  # The line that is under way belongs to an earlier split.
            file.seek(start - 1)
            file.readline()
        while file.tell() < start + length and (line := file.readline()):
            yield line.removesuffix(b"\n")


def parse(chunks):
    pending = b""
    for chunk in chunks:
        *lines, pending = (pending + chunk).split(b"\n")
        yield from lines
    if pending:
        yield pending


def test_any_split_gives_each_line_once():
    splitcheck.check(read_split, budget="1s")


def test_any_chunking_gives_the_same_lines():
    splitcheck.check(parse, drive="chunks", budget="1s")
