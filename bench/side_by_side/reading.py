"""The reader beside its peers, as a library and as a command."""

from measure import (
    Bench,
    Command,
    Input,
    compare,
    comparison_heading,
    digest_of,
    expect,
    heading,
    judged,
    output_of,
    row,
)

LINES = ["lines-12", "lines-100", "crlf-100", "lines-2000", "small-writes-100"]
FORMATS = {
    "delimiter": ["--delimiter", "</r>"],
    "overlapping": ["--delimiter", "||"],
    "quoted": ["--quote", '"'],
    "utf-16": ["--encoding", "utf-16le"],
}
# Each codec's suffix, its fastest command, and our target against that.
CODECS = {
    "gzip": (".gz", "igzip", 0.9),
    "zstd": (".zst", "zstd", 0.9),
    "bzip2": (".bz2", "bzip2", 0.95),
}


def read(file: Input, *flags: str) -> Command:
    return ["splitcheck", "read", file.path, *flags]


def counting(file: Input, *flags: str) -> Command:
    """The command that counts, once it has been seen to count right."""
    command = read(file, "--count", *flags)
    expect(command, int(output_of(command)), file.records)
    return command


def printing(file: Input, *flags: str) -> Command:
    command = read(file, *flags)
    unit_size = 2 if "utf-16le" in flags else 1
    expect(command, digest_of(command).size, file.value_bytes // unit_size + file.records)
    return command


def speeds(bench: Bench, file: Input, *commands: Command, rounds: int = 0) -> list[float]:
    return [file.size / seconds / 1e9 for seconds in bench.time(*commands, rounds=rounds)]


def library(bench: Bench) -> None:
    comparison_heading("The library visits every line")
    loop = "`read()` and `memchr`"
    for work in LINES:
        speed = bench.time_library(work, "peer:.*|mapped|copying")
        mapped, copying = speed["mapped"], speed["copying"]
        long_lines = work == "lines-2000"
        compare(work, "mapped", mapped, loop, speed["peer:read+memchr"], 0 if long_lines else 2)
        compare(work, "copying", copying, loop, speed["peer:read+memchr"], 0 if long_lines else 1.4)
        compare(work, "mapped", mapped, "`memchr` over a mapping", speed["peer:mmap+memchr"])
        if long_lines:
            compare(work, "mapped", mapped, "bare `read()`", speed["peer:read"], 0.9)
            compare(work, "copying", copying, "bare `read()`", speed["peer:read"], 0.9)
        with bench.input(work) as file:
            compare(
                work, "mapped", mapped, "Hadoop", bench.time_hadoop(file), 0 if long_lines else 7
            )


def command(bench: Bench) -> None:
    comparison_heading("The command, start-up included")
    for work in LINES:
        with bench.input(work) as file:
            wc: Command = ["wc", "-l", file.path]
            sed: Command = ["sed", "-n", "p", file.path]
            expect(wc, int(output_of(wc).split()[0]), file.records)
            if "crlf" not in work:
                expect("read", digest_of(read(file)), digest_of(sed))
            count, wc_speed = speeds(bench, file, counting(file), wc, rounds=3 * bench.rounds)
            compare(work, "`read --count`", count, "`wc -l`", wc_speed, 1)
            one, two, sed_speed = speeds(
                bench, file, printing(file), printing(file, "--jobs", "2"), sed
            )
            compare(work, "`read`", one, "`sed -n p`", sed_speed)
            compare(work, "`read --jobs 2`", two, "one thread", one)


def formats(bench: Bench) -> None:
    comparison_heading("Other formats, beside our own plain lines")
    plain = bench.time_library("lines-100", "mapped|copying")
    with bench.input("lines-100") as lines:
        plain_commands = printing(lines), counting(lines)
        for work, flags in FORMATS.items():
            for name, speed in sorted(bench.time_library(work, ".*").items()):
                target = 0 if name == "plan" else 0.5
                compare(work, name, speed, "plain lines", plain.get(name, plain["mapped"]), target)
            with bench.input(work) as file:
                commands = printing(file, *flags), counting(file, *flags)
                for name, *pair in zip(
                    ["`read`", "`read --count`"], commands, plain_commands, strict=True
                ):
                    ours, theirs = speeds(bench, file, *pair)
                    compare(work, name, ours, "plain lines", theirs, 0.5)
    utf16 = FORMATS["utf-16"]
    with bench.input("utf-16") as latin, bench.input("cyrillic") as file:
        cyrillic = read(file, *utf16)
        iconv: Command = ["iconv", "-f", "utf-16le", "-t", "utf-8", file.path]
        expect(cyrillic, digest_of(cyrillic), digest_of(iconv))
        ours, ascii_speed, iconv_speed = speeds(
            bench, file, cyrillic, printing(latin, *utf16), iconv
        )
        compare("cyrillic", "`read`", ours, "ASCII in UTF-16", ascii_speed, 0.67)
        compare("cyrillic", "`read`", ours, "`iconv`", iconv_speed)
    for work in ["escaped", "key-value", "fixed-length", "line-limit", "line-groups"]:
        for name, speed in bench.time_library(work, "copying|plan").items():
            compare(work, name, speed, "plain lines", plain.get(name, plain["mapped"]))


def codecs(bench: Bench) -> None:
    comparison_heading("Codecs, in decoded bytes")
    for work, (suffix, tool, target) in CODECS.items():
        speed = bench.time_library(work, "peer:decoder|copying")
        compare(
            work, "library", speed["copying"], "the bare decoder", speed["peer:decoder"], target
        )
        with bench.input(work, suffix) as file:
            peer: Command = [tool, "-dc", file.path]
            ours = [read(file), read(file, "--jobs", "2")] if work == "bzip2" else [read(file)]
            decoded = digest_of(peer)
            for one in ours:
                expect(one, digest_of(one), decoded)
            peer_speed, one_thread, *two_threads = speeds(bench, file, peer, *ours)
            compare(work, "`read`", one_thread, f"`{tool} -dc`", peer_speed, target)
            for two in two_threads:
                compare(work, "`read --jobs 2`", two, "one thread", one_thread, 1.8)
            if work != "zstd":  # Hadoop needs its native library for that.
                compare(work, "library", speed["copying"], "Hadoop", bench.time_hadoop(file))
    for work in ["deflate", "snappy", "lz4"]:
        row(work, "library", bench.time_library(work, "copying")["copying"], "", "", "", "")


def start(bench: Bench) -> None:
    heading("A file of 1 KB, the whole process", "Command", "ms", "Target")
    path = bench.folder / "small"
    path.write_text(("x" * 99 + "\n") * 10)
    ours: Command = ["splitcheck", "read", path]
    expect(ours, output_of(ours), path.read_text())
    seconds, cat_seconds = bench.time(ours, ["cat", path], rounds=200)
    row("`read`", 1e3 * seconds, judged("Under 10", seconds < 0.01))
    row("`cat`", 1e3 * cat_seconds, "")
