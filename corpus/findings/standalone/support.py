"""The tests here show each finding through the engine's own API, with no adapter and no harness.

They assert what the engine gives, which is wrong: one that fails shows a defect that is fixed.
"""

import itertools
import tempfile
from pathlib import Path

BOM = "\ufeff"
_FOLDER = tempfile.TemporaryDirectory()
_NUMBERS = itertools.count()


def file_of(text: str) -> str:
    path = Path(_FOLDER.name) / f"{next(_NUMBERS)}.csv"
    path.write_bytes(text.encode())
    return str(path)
