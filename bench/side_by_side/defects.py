"""How soon a default search, with no hint, shows the defects that the engines are known to have."""

import json
import math
import operator
import statistics
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import Bench, Command, heading, judged, probe_status, row

ROOT = Path(__file__).parents[2]
FINDINGS = ROOT / "corpus/findings"
KNOWN = ROOT / "adapters/engines/known"
UNLISTED = "a failure that no rule covers"


def report_of(command: Command, *adapter: str | Path) -> Any:
    done = subprocess.run([*command, "--json", *adapter], capture_output=True, check=False)
    return json.loads(done.stdout)


def defects_of(reader: str, *cases: str | Path) -> dict[str, str]:
    """Each case's defect, named by its first rule. Rules that give one reason are of one defect."""
    rules = json.loads((KNOWN / f"{reader}.json").read_text())["rules"]
    first = {rule["reason"]: rule["name"] for rule in reversed(rules)}
    defects = {rule["name"]: first[rule["reason"]] for rule in rules}
    replay = report_of(["splitcheck", "replay", *cases, "--reader", reader, "--known", reader])
    return {one["path"]: defects.get(one["detail"], UNLISTED) for one in replay["regressions"]}


@dataclass(frozen=True)
class Run:
    seconds_to_find: dict[str, float]
    entries: Counter[str]  # For each defect, the entries whose first case shows it.
    reads_a_second: float


def search(bench: Bench, reader: str, seed: int, *flags: str) -> Run:
    check: Command = ["splitcheck", "check", "--reader", reader, "--seed", str(seed), *flags]
    report = report_of([*check, "--out", bench.folder / "out"])
    entries = report["failures"]
    found = [one for entry in entries for one in [entry, *entry["symptoms"]] if one["case"]]
    defects = defects_of(reader, *(one["case"] for one in found)) if found else {}
    seconds: dict[str, float] = {}
    for one in sorted(found, key=operator.itemgetter("seconds_before")):
        seconds.setdefault(defects[one["case"]], one["seconds_before"])
    counts = Counter(defects.get(entry["case"], UNLISTED) for entry in entries)
    return Run(seconds, counts, report["split_reads"] / report["seconds"])


def listed_defects(reader: str) -> list[str]:
    """Empty if the reader is not installed."""
    if probe_status(reader) == 3:
        return []
    return sorted(set(defects_of(reader, FINDINGS / reader).values()))


def hadoop(bench: Bench) -> None:
    seeds = range(1, 4 * bench.rounds + 1)
    heading(
        f"Hadoop's defects in a default search, on {len(seeds)} seeds",
        *["Defect", "Seeds that show it", "Target", "Median s", "Seeds that give it one entry"],
    )
    defects = listed_defects("hadoop")
    runs = [search(bench, "hadoop", seed) for seed in seeds if defects]
    for defect in defects:
        seconds = [run.seconds_to_find.get(defect, math.inf) for run in runs]
        shown = sum(map(math.isfinite, seconds))
        alone = sum(run.entries[defect] == 1 for run in runs)
        target = judged("95%", 20 * shown >= 19 * len(runs))
        row(defect, shown, target, statistics.median(seconds), alone)
    if runs:
        speed = statistics.median(run.reads_a_second for run in runs)
        print(f"\n{speed:,.0f} split reads a second (target {judged('40,000', speed >= 40_000)}).")


def engines(bench: Bench) -> None:
    heading(
        "The other engines' defects in one search of 10 s, or 60 s for Spark",
        *["Reader", "Defects", "Shown", "Seconds to each", "Not shown"],
    )
    everything: list[float] = []
    for reader in sorted(rules.stem for rules in KNOWN.glob("*.json")):
        if reader == "hadoop" or not (FINDINGS / reader).exists():
            continue
        if not (defects := listed_defects(reader)):
            row(reader, "not installed", "", "", "")
            continue
        budget = ["--budget", "60s"] if reader in ("spark-csv", "spark-text") else []
        found = search(bench, reader, 1, *budget).seconds_to_find
        seconds = sorted(found[defect] for defect in defects if defect in found)
        missed = [defect for defect in defects if defect not in found]
        times = ", ".join(f"{one:.1f}" for one in seconds)
        row(reader, len(defects), len(seconds), times, ", ".join(missed))
        everything += seconds + [math.inf] * len(missed)
    if everything:
        median = statistics.median(everything)
        print(f"\nThe median is {median:.1f} s (target {judged('under 10', median < 10)}).")
