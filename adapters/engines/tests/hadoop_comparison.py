"""Has the reference reader and live Hadoop plan and read the same generated files.

The files stay clear of Hadoop's defects in docs/findings.md.
"""

import bz2
import gzip
import itertools
import json
import random
import subprocess
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Options = dict[str, bytes | int]
# The start, the length and the records of each split.
Splits = list[tuple[int, int, list[Any]]]

FILES_OF_FORMAT = {"Text": 1200, "KeyValueText": 300, "FixedLength": 200, "NLine": 300}
DELIMITERS = [b"|", b"\n", b"\r\n", b"</r>", b"abb", "\N{SECTION SIGN}".encode()]
TOKENS = [b"a", b"b", b"=", b"\n", b"\n", b"\r", b"\r\n", b"\0", b"\xff", b"\xef\xbb\xbf"]
CODECS: dict[str, Callable[[bytes], bytes]] = {
    ".txt": bytes,
    ".gz": gzip.compress,
    ".deflate": zlib.compress,
    ".bz2": lambda data: bz2.compress(data, 1),
}


def generate(name: str, draw: random.Random) -> tuple[bytes, str, Options]:
    """A stored file, its suffix and its options."""
    options: Options = {}
    tokens = [*TOKENS, b"x" * draw.choice([3, 30, 4093])]
    if name == "Text" and draw.random() < 0.5:
        options["delimiter"] = delimiter = draw.choice(DELIMITERS)
        tokens += [delimiter] * 3 + [delimiter[:-1], delimiter[1:]]
    content = b"".join(draw.choices(tokens, k=draw.randrange(40)))
    if name == "KeyValueText":
        options["separator"] = b"="
    if name == "FixedLength":
        options["record_length"] = length = draw.randint(1, 9)
        content += b"a" * (-len(content) % length)
    if name == "NLine":
        options["lines_per_split"] = draw.randint(1, 4)
        content = b"aa" + content
    suffix = ".txt" if name == "NLine" or not content else draw.choice([".txt", ".bz2", *CODECS])
    ends = draw.sample(range(1, len(content)), min(draw.randrange(6), len(content) // 2))
    members = [content[a:b] for a, b in itertools.pairwise([0, *sorted(ends), len(content)])]
    return b"".join(map(CODECS[suffix], members)), suffix, options


def ask_reference(command: str, path: Path, options: Options, size: int) -> Splits:
    words = [command, "explain", "--json", str(path), "--encoding=bytes"]
    words += [] if "lines_per_split" in options else [f"--split-size={size}"]
    for name, value in options.items():
        text = value if isinstance(value, int) else "".join(f"\\x{byte:02x}" for byte in value)
        words.append(f"--{name.replace('_', '-')}={text}")

    def shown(record: dict[str, Any]) -> Any:
        if "key_hex" in record:
            return [record["key_hex"], record["value_hex"]]
        value = record["value_hex"]
        return value if path.suffix == ".bz2" else (record["offset"], value)

    splits = json.loads(subprocess.run(words, capture_output=True, check=True).stdout)["splits"]
    return [(one["start"], one["length"], list(map(shown, one["records"]))) for one in splits]


def ask_hadoop(adapter: Any, path: Path, options: Options, size: int) -> Splits:
    given = {k: v.hex() if isinstance(v, bytes) else v for k, v in options.items()}
    request = {"path": str(path), "options": given, "size": size}
    print(json.dumps(request), file=adapter.stdin, flush=True)
    reply = json.loads(adapter.stdout.readline())
    if "splits" not in reply:
        raise RuntimeError(f"{request}: {reply}")
    splits = []
    for i, (plan, records) in enumerate(zip(reply["plan"], reply["splits"], strict=True)):
        start, length = plan.rpartition(":")[2].split("+")
        keyed = zip(reply["offsets"][i], records, strict=True) if "offsets" in reply else records
        splits.append((int(start), int(length), list(keyed)))
    return splits


def compare(command: str, folder: Path, seed: int) -> Iterator[tuple[str, Splits, Splits]]:
    """For each file: a description, the reference reader's splits, and Hadoop's."""
    draw = random.Random(seed)
    for name, count in FILES_OF_FORMAT.items():
        format_class = f"org.apache.hadoop.mapreduce.lib.input.{name}InputFormat"
        launch = ["adapters/engines/launch", "hadoop", format_class, "--plan"]
        pipe = subprocess.PIPE
        with subprocess.Popen(launch, stdin=pipe, stdout=pipe, text=True) as adapter:
            assert adapter.stdout and adapter.stdout.readline()
            for _ in range(count):
                stored, suffix, options = generate(name, draw)
                path = folder / f"file{suffix}"
                path.write_bytes(stored)
                size = max(int(len(stored) * 1.2 / draw.uniform(1, 12) ** 1.5), 1)
                yield (
                    f"{name}, {suffix}, {options}, size {size}: {stored[:300]!r}",
                    ask_reference(command, path, options, size),
                    ask_hadoop(adapter, path, options, size),
                )
