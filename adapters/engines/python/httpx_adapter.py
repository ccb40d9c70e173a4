"""httpx's Response.iter_lines, on a body that arrives in chunks."""

import httpx

from bundled import ANY_LINE_END, serve
from splitcheck import Refused, Request, Splits

OTHER_LINE_ENDS = [end.encode() for end in "\x85\u2028\u2029"]


def read(request: Request) -> Splits:
    encoding = request.settings["encoding"]
    if encoding == "utf-8" and any(end in b"".join(request.chunks) for end in OTHER_LINE_ENDS):
        raise Refused('a Unicode line end: it has "the same behaviour as the stdllib splitlines"')
    return [
        httpx.Response(200, content=iter(request.chunks), default_encoding=encoding).iter_lines()
    ]


LINES = {
    "drive": "chunks",
    "empty_chunks": True,
    "settings": {"encoding": ["utf-8", "utf-8-sig", "latin-1", "utf-16-le"]},
    "dialect": ANY_LINE_END
    | {"terminator": "strip", "bom": "keep", "empty_lines": "keep", "bytes": "text"},
}

if __name__ == "__main__":
    serve("httpx", httpx.__version__, lines=(read, LINES))
