"""A right reader of LF lines that misbehaves on schedule.

The first argument is JSON: `events` maps a request's number, counted across restarts, to what
happens there, and `hello` adds to the first line. Each event that the harness can see is appended
to events.log in the working folder.
"""

import json
import os
import signal
import sys
import time

plan = json.loads(sys.argv[1])


def note(event):
    with open("events.log", "a") as log:
        log.write(event + "\n")


def next_event():
    with open("requests.count", "ab") as count:
        number = count.tell()
        count.write(b".")
    return plan["events"].get(str(number), plan.get("otherwise"))


def read(data, start, end):
    first = start and (data.find(b"\n", start - 1) + 1 or len(data))
    if first >= min(end, len(data)):
        return []
    last = data.find(b"\n", end - 1) + 1 or len(data)
    return [line.hex() for line in data[first:last].removesuffix(b"\n").split(b"\n")]


def answer(request, unsent):
    event = next_event()
    if event in ("crash", "hang", "interrupt"):
        note(event)
    elif event:
        unsent.append(event)
    if event == "crash":
        os._exit(9)
    if event == "hang":
        time.sleep(3600)
    if event == "interrupt":
        os.kill(os.getppid(), signal.SIGINT)
    if event in ("refused", "error"):
        return {event: "on schedule"}
    with open(request["path"], "rb") as file:
        data = file.read()
    splits = [read(data, start, start + length) for start, length in request["ranges"]]
    if event == "wrong":
        splits = [[*split, b"not in the file".hex()] for split in splits]
    return {"splits": splits}


print(
    json.dumps({"protocol": 1, "name": "scheduled", "drive": "ranges", **plan["hello"]}), flush=True
)
for asked in map(json.loads, sys.stdin):
    unsent = []
    replies = [answer(one, unsent) for one in asked.get("batch", [asked])]
    for event in unsent:
        note(event)
    print(json.dumps({"batch": replies} if "batch" in asked else replies[0]), flush=True)
