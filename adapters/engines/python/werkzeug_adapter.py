"""Werkzeug's multipart decoder, which Flask reads forms with. A record is a part."""

import importlib.metadata

from werkzeug.sansio import multipart

from bundled import serve
from splitcheck import Request, Splits


def read(request: Request) -> Splits:
    decoder = multipart.MultipartDecoder(b"boundary")
    parts: list[tuple[str, str | None, bytearray]] = []
    for chunk in [*request.chunks, None]:
        decoder.receive_data(chunk)
        while not isinstance(
            event := decoder.next_event(), multipart.NeedData | multipart.Epilogue
        ):
            if isinstance(event, multipart.Field | multipart.File):
                parts.append((event.name, getattr(event, "filename", None), bytearray()))
            elif isinstance(event, multipart.Data):
                parts[-1][2].extend(event.data)
    return [parts]


if __name__ == "__main__":
    version = importlib.metadata.version("werkzeug")
    serve("werkzeug", version, multipart=(read, {"drive": "chunks", "grammar": "multipart"}))
