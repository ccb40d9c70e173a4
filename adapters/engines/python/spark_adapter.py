"""Whole Spark SQL jobs, through the public API, by split size. Like files share one job.

    spark_adapter.py text|csv|json|parquet|orc [--several-files] [CODEC...]

This is slow, and takes in Spark's planner. java/SparkAdapter.java calls the readers directly.
"""

import collections
import json
import os
import re
import sys
from collections.abc import Sequence
from typing import Any

from pyspark.sql import SparkSession

import splitcheck
import writers
from bundled import ANY_LINE_END, CSV_ROWS, chosen, paths_of, several_files
from csv_limits import column_names, has_header, quote_of, refuse_quoted_line_ends, shapes_of
from splitcheck import Record, Refused, Reply, Request

Answer = Reply | Exception

UNSPLIT = 2**50
# Each split of a container reads the footer, which takes about 40 ms.
MOST_SMALL_SPLITS = 8
SMALL_SPLIT = 4096
SPLIT = ["_metadata.file_name AS file", "_metadata.file_block_start AS start"]
LINES = ANY_LINE_END | {"terminator": "strip", "bom": "strip", "empty_lines": "keep"}
FIRST_LINES: dict[str, dict[str, Any]] = {
    "text": {"options": ["delimiter"], "dialect": LINES | {"bytes": "any"}},
    "csv": {
        "options": ["quote", "skip_header"],
        "dialect": CSV_ROWS | {"empty_lines": "drop_blank", "bytes": "text"},
    },
    "json": {"grammar": "jsonl-string"},
    # Written files differ in length, so they seldom share a size and a job.
    "parquet": writers.PARQUET | {"batch": 8},
    "orc": writers.ORC | {"batch": 8},
}


class Source:
    def __init__(self, kind: str) -> None:
        self.kind = kind
        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
        settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "OFF",
            # Jobs this small end before the optimising compiler has paid for itself.
            "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
            "spark.sql.codegen.wholeStage": "false",
            "spark.sql.sources.parallelPartitionDiscovery.threshold": "1000000",
        }
        self.spark = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()

    def check_limits(self, request: Request) -> None:
        if self.kind == "csv":
            has_header(request)
            limit = 'only multiLine parses a record "which may span multiple lines"'
            refuse_quoted_line_ends(shapes_of(request), limit)
        elif request.delimiter and "\ufffd" in request.delimiter.decode(errors="replace"):
            raise Refused("a delimiter that is not text")

    def load(self, like: Request, paths: Sequence[str]) -> Any:
        # With both settings equal, that is the split size whatever the files' sizes.
        for setting in ("maxPartitionBytes", "openCostInBytes"):
            self.spark.conf.set(f"spark.sql.files.{setting}", like.size or UNSPLIT)
        patterns = [re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", path) for path in paths]
        reader, value = self.spark.read, "binary(value)"
        if self.kind == "text":
            table = reader.text(patterns, lineSep=like.delimiter and like.delimiter.decode())
        elif self.kind == "csv":
            names, quote = column_names(like), quote_of(like)
            schema = ", ".join(f"{name} STRING" for name in names)
            table = reader.csv(patterns, schema, header=has_header(like), quote=quote, escape=quote)
            value = f"array({', '.join(f'binary({name})' for name in names)})"
        elif self.kind == "json":
            table, value = reader.json(patterns, "a STRING"), "binary(a)"
        else:
            table = reader.load(patterns, self.kind, "value BINARY")
        return table.selectExpr(*SPLIT, f"{value} AS value")

    def digests(self, request: Request) -> Reply:
        quoted = """concat('"', replace(string(field), '"', '""'), '"')"""
        row = f"array_join(transform(value, field -> {quoted}), ',', 'NULL')"
        crc = f"crc32({row if self.kind == 'csv' else 'value'}) AS crc"
        table = self.load(request, paths_of(request)).selectExpr("file", "start", crc)
        found = table.groupBy("file", "start").agg({"*": "count", "crc": "sum"})
        sums = {(r["file"], r["start"]): [r["count(1)"], r["sum(crc)"]] for r in found.collect()}
        return Reply(digests=[sums.get(split, [0, 0]) for split in splits_of(request)])

    def read_together(self, requests: list[Request]) -> list[Answer]:
        try:
            if requests[0].digests:
                return [self.digests(request) for request in requests]
            table = self.load(requests[0], sorted({p for one in requests for p in paths_of(one)}))
            # One task for all the splits: each is still read on its own, and far sooner.
            records: dict[tuple[str, int], list[Record]] = collections.defaultdict(list)
            for file, start, value in table.coalesce(1).collect():
                records[file, start].append([None] if value is None else value)
        except Exception as error:
            if len(requests) == 1:
                return [error]
            half = len(requests) // 2
            return self.read_together(requests[:half]) + self.read_together(requests[half:])
        return [Reply([records[split] for split in splits_of(one)]) for one in requests]

    def answer(self, requests: list[Request]) -> list[Answer]:
        replies: dict[int, Answer] = {}
        jobs = collections.defaultdict(list)
        for index, request in enumerate(requests):
            try:
                self.check_limits(request)
                if self.kind in ("parquet", "orc"):
                    thin_out_cuts(request)
                jobs[json.dumps(request.fields | {"path": "", "paths": ""})].append(index)
            except Refused as refusal:
                replies[index] = refusal
        for job in jobs.values():
            replies.update(zip(job, self.read_together([requests[i] for i in job]), strict=True))
        return [replies[index] for index in range(len(requests))]


def thin_out_cuts(request: Request) -> None:
    """Raises a small size to a multiple that gives few splits."""
    if request.size and request.size < SMALL_SPLIT:
        request.size *= os.path.getsize(request.path) // (request.size * MOST_SMALL_SPLITS) + 1
        request.fields["size"] = request.size


def splits_of(request: Request) -> list[tuple[str, int]]:
    return [
        (os.path.basename(path), start)
        for path in paths_of(request)
        for start in range(0, max(os.path.getsize(path), 1), request.size or UNSPLIT)
    ]


if __name__ == "__main__":
    splitcheck.take_standard_streams()
    source = Source(chosen(FIRST_LINES))
    first_line: dict[str, Any] = {"batch": 128 if several_files() else 512}
    splitcheck.serve_batches(
        source.answer,
        name=f"spark-{source.kind} {source.spark.version}",
        drive="size",
        codecs=[word for word in sys.argv[2:] if not word.startswith("-")],
        **first_line | FIRST_LINES[source.kind],
        **several_files(),
    )
    source.spark.stop()
