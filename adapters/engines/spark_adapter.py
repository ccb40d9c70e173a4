"""Spark SQL's text and CSV sources, by split size. Files with equal settings share one job.

spark_adapter.py text|csv [CODEC...]

Codecs are left out by default: they are Hadoop's, whose own adapter checks them far sooner.
"""

import collections
import dataclasses
import os
import sys
from typing import Any

from pyspark.sql import SparkSession

from csv_limits import has_header, quote_of, refuse_quoted_line_ends
from protocol import (
    Json,
    Record,
    Refused,
    Request,
    reply_for,
    reply_with,
    serve_batches,
    take_standard_output,
)

UNSPLIT = 2**50
SPLIT = ["_metadata.file_name AS file", "_metadata.file_block_start AS start"]


class Source:
    def __init__(self, is_csv: bool) -> None:
        self.is_csv = is_csv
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
        if self.is_csv:
            has_header(request)
            refuse_quoted_line_ends(request)
        elif request.delimiter and "\ufffd" in request.delimiter.decode(errors="replace"):
            raise Refused("a delimiter that is not text")

    def load(self, like: Request, paths: list[str]) -> Any:
        # With both settings equal, that is the split size whatever the files' sizes.
        for setting in ("maxPartitionBytes", "openCostInBytes"):
            self.spark.conf.set(f"spark.sql.files.{setting}", like.size or UNSPLIT)
        if not self.is_csv:
            table = self.spark.read.text(paths, lineSep=like.delimiter and like.delimiter.decode())
            return table.selectExpr(*SPLIT, "binary(value) AS value")
        schema = ", ".join(f"{name} STRING" for name in like.columns)
        quote = quote_of(like)
        table = self.spark.read.csv(
            paths, schema, header=has_header(like), quote=quote, escape=quote, mode="FAILFAST"
        )
        fields = ", ".join(f"binary({name})" for name in like.columns)
        return table.selectExpr(*SPLIT, f"array({fields}) AS value")

    def digests(self, request: Request) -> Json:
        quoted = """concat('"', replace(string(field), '"', '""'), '"')"""
        row = f"array_join(transform(value, field -> {quoted}), ',', 'NULL')"
        table = self.load(request, [request.path])
        sums = table.selectExpr("start", f"crc32({row if self.is_csv else 'value'}) AS crc")
        found = sums.groupBy("start").agg({"*": "count", "crc": "sum"})
        by_start = {s: [n, crc] for s, n, crc in found[["start", "count(1)", "sum(crc)"]].collect()}
        return {"digests": [by_start.get(start, [0, 0]) for start in starts(request)]}

    def read_together(self, requests: list[Request]) -> list[Json]:
        try:
            if requests[0].digests:
                return [self.digests(request) for request in requests]
            table = self.load(requests[0], sorted({request.path for request in requests}))
            # One task for all the splits: each is still read on its own, and far sooner.
            records: dict[tuple[str, int], list[Record]] = collections.defaultdict(list)
            for file, start, value in table.coalesce(1).collect():
                records[file, start].append(
                    [f and bytes(f) for f in value] if self.is_csv else bytes(value)
                )
        except Exception as error:
            if len(requests) == 1:
                return [reply_for(error)]
            half = len(requests) // 2
            return self.read_together(requests[:half]) + self.read_together(requests[half:])
        return [
            reply_with([records[os.path.basename(one.path), s] for s in starts(one)], one)
            for one in requests
        ]

    def answer(self, requests: list[Request]) -> list[Json]:
        replies: dict[int, Json] = {}
        jobs = collections.defaultdict(list)
        for index, request in enumerate(requests):
            try:
                self.check_limits(request)
                jobs[repr(dataclasses.replace(request, path=""))].append(index)
            except Refused as refusal:
                replies[index] = reply_for(refusal)
        for job in jobs.values():
            replies.update(zip(job, self.read_together([requests[i] for i in job]), strict=True))
        return [replies[index] for index in range(len(requests))]


def starts(request: Request) -> range:
    return range(0, max(os.path.getsize(request.path), 1), request.size or UNSPLIT)


if __name__ == "__main__":
    say = take_standard_output()
    source = Source(is_csv=sys.argv[1] == "csv")
    dialect: Json = {"line_ends": ["lf", "crlf", "cr"], "terminator": "strip", "bom": "strip"}
    if source.is_csv:
        options = ["quote", "skip_header"]
        dialect |= {"empty_lines": "drop_blank", "bytes": "text", "rows": True}
    else:
        options = ["delimiter"]
        dialect |= {"empty_lines": "keep", "bytes": "any"}
    serve_batches(
        source.answer,
        say,
        name=f"spark-{sys.argv[1]} {source.spark.version}",
        drive="size",
        options=options,
        codecs=sys.argv[2:],
        batch=512,
        dialect=dialect,
    )
    source.spark.stop()
