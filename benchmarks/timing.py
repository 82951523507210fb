"""What the benchmarks share: timing a run or a child process, and putting a ratio into words."""

import resource
import sys
import time
from collections.abc import Callable, Sequence
from statistics import median

import housesim


def timed_run(config: object, clock: Callable[[], float] = time.process_time, **options: object) -> tuple[int, float]:
    """The hands and seconds of a whole run but for its report: config, exact math, dealing, ledger and any log."""
    started = clock()
    result = housesim.run(config, report=False, **options)
    elapsed = clock() - started
    if not result.ledger.reconciled:
        sys.exit(f"the ledger of {config} does not reconcile")
    return result.hands, elapsed


def hands_per_cpu_second(config: object, **length: int) -> float:
    """The speed of one run on one thread. `length` is its `hands` or its `events`."""
    hands, seconds = timed_run(config, workers=1, **length)
    return hands / seconds


def cpu_seconds_of_children() -> float:
    """The CPU time of all the child processes that have ended so far."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def medians(rounds: Sequence[Sequence[float]]) -> list[float]:
    """The median of each figure, over the rounds."""
    return [median(figure) for figure in zip(*rounds, strict=True)]


def ratio_in_words(rounds: Sequence[Sequence[float]], width: int = 1) -> str:
    """The median ratio of each round's first figure to its second, with the range: `1.52 times (1.40 to 1.71)`."""
    ratios = [first / second for first, second in rounds]
    digits = ",.0f" if median(ratios) >= 20 else ".2f"
    return f"{median(ratios):>{width}{digits}} times ({min(ratios):{digits}} to {max(ratios):{digits}})"
