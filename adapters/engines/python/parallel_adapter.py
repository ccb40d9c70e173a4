"""GNU parallel's --pipepart, by block size. Each job's input is a split."""

import os
import subprocess
import tempfile

from bundled import serve
from splitcheck import Refused, Request, Splits

MOST_JOBS = 64


def parallel(*words: str) -> str:
    done = subprocess.run(["parallel", "--plain", *words], capture_output=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr.decode(errors="replace"))
    return done.stdout.decode()


def records(content: bytes, delimiter: bytes) -> list[bytes]:
    *whole, rest = content.split(delimiter)
    return [record + delimiter for record in whole] + ([rest] if rest else [])


def read(request: Request) -> Splits:
    length = os.path.getsize(request.path)
    size = request.size or length + 1
    if length > size * MOST_JOBS:
        raise Refused(f"more than {MOST_JOBS} jobs, which this adapter has no time for")
    delimiter = request.delimiter or b"\n"
    # It takes backslash escapes, and no command line can hold a NUL.
    escaped = os.fsdecode(delimiter).replace("\\", r"\\").replace("\0", r"\0")
    words = ["--pipepart", "--keep-order", "--arg-file", request.path, f"--block={size}"]
    jobs = parallel(*words, "--recend", escaped, "basenc --base16 --wrap=0; echo")
    return [records(bytes.fromhex(job), delimiter) for job in jobs.splitlines()]


PIPEPART = {
    "drive": "size",
    "options": ["delimiter"],
    "batch": 1,
    "dialect": {
        "line_ends": ["lf"],
        "terminator": "keep",
        "bom": "keep",
        "empty_lines": "keep",
        "bytes": "any",
    },
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        # It keeps notes in its home, and searches its ancestors for a shell unless it is told one.
        os.environ.update(PARALLEL_HOME=home, PARALLEL_SHELL="/bin/sh")
        serve("parallel", parallel("--version").split()[2], pipepart=(read, PIPEPART))
