"""What each release gave, and how today's results are checked against it. `verify` has no part in this comparison."""

import csv
import json
import math
import zipfile
from pathlib import Path

FOLDER = Path(__file__).parent
RELEASES = sorted(path.parent.name for path in FOLDER.glob("*/commands.json"))

# Sentences under these keys and columns may change. Any other text is a value.
SENTENCES = {
    *("message", "notes", "diagnosis", "warnings", "summary", "reason", "says", "remedy", "citation", "source"),
    *("check", "expected", "actual", "evidence", "words", "schedule", "strategy", "optimal_strategy", "scope"),
}


def stored(release, name):
    return json.loads((FOLDER / release / f"{name}.json").read_text())


def unpack(release, folder):
    with zipfile.ZipFile(FOLDER / release / "files.zip") as archive:
        archive.extractall(folder)


def columns_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        headings, *rows = csv.reader(file)
    return {heading: [_number_or_text(row[at]) for row in rows] for at, heading in enumerate(headings)}


def _number_or_text(cell):
    """A statistic has many decimals. Money stays text, so that it is compared exactly."""
    decimals = cell.partition(".")[2]
    return float(cell) if len(decimals) > 6 and decimals.replace("e-", "").isdigit() else cell


def losses(then, now, where="", key=""):
    """Each thing in `then` that `now` lacks or has otherwise. `now` may have more keys, and more sentences."""
    if isinstance(then, dict) and isinstance(now, dict):
        for name, value in then.items():
            if name in now:
                yield from losses(value, now[name], f"{where}.{name}", name)
            else:
                yield f"{where}.{name} is gone"
    elif isinstance(then, list) and isinstance(now, list):
        may_grow = key in ("notes", "warnings") and all(isinstance(each, str) for each in now)
        if len(now) < len(then) or (len(now) > len(then) and not may_grow):
            yield f"{where} had {len(then)} entries, and has {len(now)}"
        for at, (one, other) in enumerate(zip(then, now, strict=False)):
            yield from losses(one, other, f"{where}[{at}]", key)
    elif not _is_kept(then, now, key):
        yield f"{where} was {then!r}, and is {now!r}"


def _is_kept(then, now, key):
    if isinstance(then, float) and isinstance(now, float):
        return math.isclose(then, now, rel_tol=1e-9)
    if key in SENTENCES and isinstance(then, str) and isinstance(now, str) and " " in then:
        return " " in now
    return type(then) is type(now) and then == now
