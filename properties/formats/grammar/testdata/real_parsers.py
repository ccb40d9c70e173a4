"""Serves another project's parser of a bundled grammar. The first split reads the whole file."""

import email
import functools
import io
import json
import sys
from pathlib import Path
from xml.etree import ElementTree

from splitcheck import serve


def jsonl(data):
    objects = [json.loads(line) for line in io.StringIO(data.decode(), newline="\n")]
    assert all(isinstance(one, dict) for one in objects)
    return [json.dumps(one, ensure_ascii=False).encode() for one in objects]


def jsonl_string(data):
    objects = list(map(json.loads, jsonl(data)))
    assert all(list(one) == ["a"] and isinstance(one["a"], str) for one in objects)
    return [one["a"] for one in objects]


def xml_nested(data):
    root = ElementTree.fromstring(data)
    assert root.tag == "rows"
    assert all(child.tag == "row" for child in root)
    return ["".join(child.itertext()) for child in root]


def xml(data):
    rows = xml_nested(data)
    assert sum(data.count(b"<row" + bytes([after])) for after in b" \t\r\n/>") == len(rows)
    return rows


def sequences(reader, data):
    import dnaio

    return [one.sequence for one in getattr(dnaio, reader)(io.BytesIO(data))]


def multipart(data):
    header = b"Content-Type: multipart/form-data; boundary=boundary\r\n\r\n"
    message = email.message_from_bytes(header + data)
    assert not any(part.defects for part in message.walk())
    assert all(part.get_content_disposition() == "form-data" for part in message.get_payload())
    return [part.get_payload(decode=True) for part in message.get_payload()]


PARSERS = {
    "jsonl": jsonl,
    "jsonl-string": jsonl_string,
    "xml": xml,
    "xml-nested": xml_nested,
    "fastq": functools.partial(sequences, "FastqReader"),
    "fasta": functools.partial(sequences, "FastaReader"),
    "multipart": multipart,
}
parse = functools.lru_cache(1)(PARSERS[sys.argv[1]])
serve(lambda path, start, _: [] if start else parse(Path(path).read_bytes()), grammar=sys.argv[1])
