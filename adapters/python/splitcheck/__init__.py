"""Checks that a reader gives every record exactly once, however its file is split or chunked."""

from ._check import CheckFailed, check
from ._messages import Record, Records, Refused, Reply, Request, Row, Splits
from ._serve import serve, serve_batches, serve_requests, take_standard_streams

__all__ = [
    "CheckFailed",
    "Record",
    "Records",
    "Refused",
    "Reply",
    "Request",
    "Row",
    "Splits",
    "check",
    "serve",
    "serve_batches",
    "serve_requests",
    "take_standard_streams",
]
