"""requests' Response.iter_lines, on a body that arrives in chunks."""

import types

import requests

from bundled import ANY_LINE_END, serve
from splitcheck import Request, Splits


def read(request: Request) -> Splits:
    response = requests.Response()
    response.encoding = "utf-8"
    response.raw = types.SimpleNamespace(stream=lambda *_, **__: iter(request.chunks))
    as_text, delimiter = request.settings["decode_unicode"], request.settings["delimiter"]
    if delimiter and not as_text:
        delimiter = delimiter.encode()
    return [response.iter_lines(decode_unicode=as_text, delimiter=delimiter)]


LINES = {
    "drive": "chunks",
    "settings": {"decode_unicode": [False, True], "delimiter": [None, "\n", "\r\n", "|"]},
    "dialect": ANY_LINE_END
    | {"terminator": "strip", "bom": "keep", "empty_lines": "keep", "bytes": "any"},
}

if __name__ == "__main__":
    serve("requests", requests.__version__, lines=(read, LINES))
