"""Audits a hand history, and has PokerKit replay the same file. Parsing counts on both sides."""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from unittest.mock import patch

import housesim
from housesim.auditing.histories import workers
from housesim.core.work import available_cores

ROUNDS = 3
HANDS = 5_000
_LARGE_HANDS = 200_000


def audit_seconds(path: Path, hands: int) -> float:
    """A whole audit but for its report."""
    started = time.process_time()
    result = housesim.audit(path, report=False)
    elapsed = time.process_time() - started
    if (result.status, result.records.checked) != ("pass", hands):
        sys.exit(f"the audit of {path.name} did not pass every hand")
    return elapsed


def pokerkit_seconds(path: Path) -> float:
    import pokerkit

    started = time.process_time()
    with path.open("rb") as file:
        for history in pokerkit.HandHistory.load_all(file):
            for _ in history:
                pass
    return time.process_time() - started


def history_speed() -> None:
    with tempfile.TemporaryDirectory() as folder:
        short, long = Path(folder, "short.phhs"), Path(folder, "long.phhs")
        for path, hands in ((short, HANDS), (long, 10 * HANDS)):
            housesim.run("holdem", hands=hands, log=path, report=False)
        audit_seconds(short, HANDS)
        rounds = [(audit_seconds(short, HANDS), pokerkit_seconds(short)) for _ in range(ROUNDS)]
        longer = median(audit_seconds(long, 10 * HANDS) for _ in range(ROUNDS))
    ours, theirs = (median(side) for side in zip(*rounds, strict=True))
    ratios = [pokerkit / own for own, pokerkit in rounds]
    print("Six-seat hold'em from a .phhs file, one thread, thousand hands per CPU second")
    print(f"  housesim audit         {HANDS / ours / 1e3:6.1f}")
    print(f"  PokerKit's replay      {HANDS / theirs / 1e3:6.1f}")
    print(f"  ratio                  {median(ratios):6.1f}  ({min(ratios):.1f} to {max(ratios):.1f})")
    print(f"  ten times the hands    {longer / ours:6.1f} times as long")


def history_cores() -> None:
    """The gain from every core, by the clock, on a file that is large enough for them to be used."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.phhs")
        housesim.run("holdem", hands=_LARGE_HANDS, log=path, report=False)

        def seconds(cores: int) -> float:
            with patch.object(workers, "available_cores", return_value=cores):
                started = time.perf_counter()
                housesim.audit(path, report=False)
                return time.perf_counter() - started

        gains = [seconds(1) / seconds(available_cores()) for _ in range(ROUNDS)]
    spread = f"({min(gains):.2f} to {max(gains):.2f})"
    print(
        f"  {_LARGE_HANDS:,} hands on {available_cores()} cores: {median(gains):.2f} times as fast as on one {spread}"
    )


if __name__ == "__main__":
    history_speed()
    history_cores()
