"""Plays a run, and keeps its running totals."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field

from housesim.engine.chunks import Simulator, Tally, add_tallies
from housesim.engine.executors import Executor
from housesim.engine.spans import Span

BATCHES = 100

_MARKS_PER_TENFOLD = 20


@dataclass(frozen=True)
class RunningTotals:
    """A run so far: its totals after `count` hands or events, and at each mark on the way."""

    seed: int
    count: int = 0
    final: Tally = field(default_factory=dict)
    totals: Mapping[int, Tally] = field(default_factory=dict)


def batch_ends(hands: int) -> list[int]:
    """Where each of a run's near-equal batches ends."""
    return sorted({hands * batch // BATCHES for batch in range(1, BATCHES + 1)} - {0})


def simulate(
    game: Simulator,
    count: int,
    trace: RunningTotals,
    executor: Executor,
    watch: Callable[[RunningTotals], None] = lambda _: None,
) -> RunningTotals:
    """Play on from `trace` to `count`. `watch` is shown each step."""
    # Events are independent, so their errors need no batches.
    marks = set() if game.counts_events else {*batch_ends(count), *_tenfold_marks(count)}
    with closing(executor.play(game, Span(trace.seed, trace.count, count, sorted(marks)))) as pieces:
        for stop, tally in pieces:
            total = add_tallies(trace.final, tally)
            trace = RunningTotals(
                trace.seed, stop, total, {**trace.totals, stop: total} if stop in marks else trace.totals
            )
            watch(trace)
    return trace


def _tenfold_marks(hands: int) -> Iterator[int]:
    """Hand counts evenly spaced on a logarithmic axis."""
    step = _MARKS_PER_TENFOLD
    while (mark := round(10 ** (step / _MARKS_PER_TENFOLD))) < hands:
        yield mark
        step += 1
