"""What the bundled adapters share, beyond the splitcheck package."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import splitcheck
from splitcheck import Reply, Request, Splits

Read = Callable[[Request], Splits | Reply]
FirstLine = dict[str, Any]

_SEVERAL_FILES = "--several-files"

ANY_LINE_END = {"line_ends": ["lf", "crlf", "cr"]}
CSV_ROWS = ANY_LINE_END | {"terminator": "strip", "bom": "strip", "rows": True}


def chosen(readers: Mapping[str, Any]) -> str:
    """The reader that the first argument names. With no argument, it is the first one."""
    name = sys.argv[1] if sys.argv[1:] else next(iter(readers))
    if name not in readers:
        sys.exit(f"usage: {sys.argv[0]} {'|'.join(readers)} [{_SEVERAL_FILES}]")
    return name


def several_files() -> FirstLine:
    return {"several_files": True} if _SEVERAL_FILES in sys.argv else {}


def paths_of(request: Request) -> Sequence[str]:
    return request.paths or [request.path]


def serve(engine: str, version: str, **readers: tuple[Read, FirstLine]) -> None:
    """Serves the chosen reader. A setting that a request leaves out has its first value."""
    name = chosen(readers)
    read, first_line = readers[name]
    declared = first_line.get("settings", {}) | first_line.get("tuning", {})
    first_values = {setting: values[0] for setting, values in declared.items()}

    def answer(request: Request) -> Splits | Reply:
        request.settings = first_values | request.settings
        return read(request)

    title = f"{engine}-{name} {version}" if sys.argv[1:] else f"{engine} {version}"
    splitcheck.serve_requests(answer, name=title, **first_line, **several_files())
