"""Apache DataFusion's CSV scan, by count of partitions."""

import functools
import os
from collections.abc import Iterator
from typing import Any

import datafusion
import pyarrow as pa

from csv_limits import has_header, refuse_quoted_line_ends
from protocol import Request, Row, Splits, serve


def rows(stream: Any) -> Iterator[Row]:
    for batch in stream:
        yield from zip(*(column.to_pylist() for column in batch.to_pyarrow().columns), strict=True)


@functools.lru_cache(maxsize=64)
def session(partitions: int) -> Any:
    settings = {
        "datafusion.execution.target_partitions": str(partitions),
        # By default, only files of 10 MiB or more are split.
        "datafusion.optimizer.repartition_file_min_size": "1",
        "datafusion.optimizer.enable_round_robin_repartition": "false",
    }
    return datafusion.SessionContext(datafusion.SessionConfig(settings))


def read(request: Request) -> Splits:
    refuse_quoted_line_ends(request)
    table = session(request.count or 1).read_csv(
        request.path,
        schema=pa.schema([(name, pa.string()) for name in request.columns]),
        has_header=has_header(request),
        file_extension=os.path.splitext(request.path)[1],
    )
    return map(rows, table.execute_stream_partitioned())


if __name__ == "__main__":
    serve(
        read,
        name=f"datafusion {datafusion.__version__}",
        drive="count",
        options=["quote", "skip_header"],
        dialect={
            "line_ends": ["lf", "crlf", "cr"],
            "terminator": "strip",
            "bom": "strip",
            "empty_lines": "drop",
            "bytes": "utf8",
            "rows": True,
        },
    )
