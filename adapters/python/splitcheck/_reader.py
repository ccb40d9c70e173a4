"""Calls a user's reader with the plain arguments of its drive."""

import functools
import inspect
import os
from collections.abc import Callable, Iterable
from typing import Any

from ._messages import Reply, Request

Function = Callable[..., Any]


@functools.cache
def _event_loop(_process: int) -> Any:
    """One for each process, since a fork shares its parent's selector."""
    import asyncio  # Slow to import, and most readers never need it.

    return asyncio.new_event_loop()


def blocking(function: Function) -> Function:
    """`function`, made to return its result if it is a coroutine or an asynchronous generator."""

    async def collect(result: Any) -> Any:
        if hasattr(result, "__await__"):
            result = await result
        return [item async for item in result] if hasattr(result, "__aiter__") else result

    def call(*arguments: Any, **keywords: Any) -> Any:
        result = function(*arguments, **keywords)
        if type(result) is not list and (
            hasattr(result, "__await__") or hasattr(result, "__aiter__")
        ):
            return _event_loop(os.getpid()).run_until_complete(collect(result))
        return result

    return call


def _wants_request(function: Function) -> bool:
    try:
        return "request" in inspect.signature(function).parameters
    except ValueError:  # Some functions written in C have no signature.
        return False


def _caller(function: Function, drive: str) -> Callable[[Request], Iterable[Any]]:
    """Gives one result for each range, or else just one."""
    wants_request = _wants_request(function)
    call = blocking(function)

    def results(request: Request) -> Iterable[Any]:
        keywords = {"request": request} if wants_request else request.options | request.settings
        if drive == "chunks":
            return [call(list(request.chunks), **keywords)]
        path = request.fields.get("paths", request.path)
        if drive == "ranges":
            return (call(path, start, length, **keywords) for start, length in request.ranges)
        return [call(path, request.fields.get(drive), **keywords)]

    return results


def request_reader(
    read: Function, drive: str, *, hidden: bool, offsets: bool, counted: Function | None
) -> Callable[[Request], Reply]:
    """Turns a reader as `serve` takes it into one as `serve_requests` does."""
    read_all = _caller(read, drive)
    count_all = counted and _caller(counted, drive)
    returns_splits = drive in ("size", "count") and not hidden

    def answer(request: Request) -> Reply:
        splits = read_all(request)
        if returns_splits:
            (splits,) = splits
        starts = None
        if offsets:
            pairs = [list(split) for split in splits]
            starts = [[offset for offset, _ in split] for split in pairs]
            splits = [[record for _, record in split] for split in pairs]
        return Reply(splits, hidden, sum(count_all(request)) if count_all else None, starts)

    return answer
