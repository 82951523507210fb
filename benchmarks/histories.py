"""Audits a hand history, and has PokerKit replay the same file. Parsing counts on both sides."""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from unittest.mock import patch

import housesim
from benchmarks.timing import medians, ratio_in_words
from housesim.auditing.histories import workers
from housesim.core.work import available_cores
from tests.histories.hands import STARS

ROUNDS = 5
HANDS = 5_000
_LARGE_HANDS = 150_000


def audit_seconds(path: Path, hands: int, clock: Callable[[], float] = time.process_time) -> float:
    """A whole audit but for its report."""
    started = clock()
    result = housesim.audit(path, report=False)
    elapsed = clock() - started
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
        rounds = [(pokerkit_seconds(short), audit_seconds(short, HANDS)) for _ in range(ROUNDS)]
        longer = median(audit_seconds(long, 10 * HANDS) for _ in range(ROUNDS))
    theirs, ours = medians(rounds)
    print("Six-seat hold'em from a .phhs file, one thread, thousand hands per CPU second")
    print(f"  housesim audit         {HANDS / ours / 1e3:6.1f}")
    print(f"  PokerKit's replay      {HANDS / theirs / 1e3:6.1f}")
    print(f"  ratio                  {ratio_in_words(rounds, 6)}")
    print(f"  ten times the hands    {10 * HANDS / longer / 1e3:6.1f}", flush=True)


def history_cores() -> None:
    """The gain from every core, by the clock, on a file that is large enough for them to be used."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.txt")
        path.write_text("\n\n".join(STARS.replace("#1001", f"#{number}") for number in range(_LARGE_HANDS)))
        rounds = [(_clock_seconds(path, 1), _clock_seconds(path, available_cores())) for _ in range(3)]
    alone, _ = medians(rounds)
    print(f"{_LARGE_HANDS:,} hands of PokerStars text, by the clock: {_LARGE_HANDS / alone:,.0f} a second on one core")
    print(f"  on {available_cores()} cores, {ratio_in_words(rounds)} as fast", flush=True)


def _clock_seconds(path: Path, cores: int) -> float:
    with patch.object(workers, "available_cores", return_value=cores):
        return audit_seconds(path, _LARGE_HANDS, time.perf_counter)


if __name__ == "__main__":
    history_speed()
    history_cores()
