"""Reads and checks large hand histories on several cores.

A worker settles only the hands that are sound and that need nothing from earlier ones. The audit reads the rest itself,
in order, so its result never depends on the number of cores.
"""

import copyreg
import io
import pickle
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing
from dataclasses import fields
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from housesim.auditing.histories.batches import check_plain_hands
from housesim.auditing.histories.checker import HandChecker
from housesim.auditing.histories.hand_rules import HandRulesLookup
from housesim.auditing.histories.results import HandCheckResult
from housesim.auditing.inputs import Advance, InputFile
from housesim.auditing.rule_book import RuleBook
from housesim.config.tree import StoredConfig
from housesim.core.garbage import collecting_rarely
from housesim.core.money import CURRENCIES, Currency
from housesim.core.work import available_cores
from housesim.games import load_config
from housesim.records.formats import HistoryFormat
from housesim.records.histories.hand import HandRecord, Results, UnreadHand
from housesim.records.histories.reading import hand_texts, read_batch, read_hand
from housesim.records.histories.splitting import HandText
from housesim.records.text import UnreadableError

MIN_BYTES = 64 << 20
"""With less to read, starting the workers takes longer than they save.

Poker Hand Histories never go to a worker, because reading one takes less time than handing it over.
"""
_MAX_WORKERS = 6
"""The audit's own share of the work keeps no more than these busy."""
_BATCHES_PER_WORKER = 3

Hand = tuple[HandRecord | UnreadHand, HandCheckResult | None]
"""A hand, with its result if a batch or a worker has checked it."""

_lookups: list[HandRulesLookup] = []


class _Batch(NamedTuple):
    """Some hands of the file at `place`. A `fault` is why the rest of that file cannot be read."""

    place: int
    texts: list[HandText]
    fault: UnreadableError | None = None


def hands_by_file(
    files: Sequence[InputFile], lookup: HandRulesLookup, advance: Advance
) -> Generator[Iterator[Hand], None, None]:
    """For each file in turn, its hands. Each raises UnreadableError where the rest of its file cannot be read."""
    slow = [file for file in files if file.format is not HistoryFormat.PHH]
    workers = min(available_cores(), _MAX_WORKERS)
    uses_workers = workers > 1 and sum(file.size for file in slow) >= MIN_BYTES
    with closing(_checked(slow, _batches(slow, lookup, advance), lookup, workers)) as checked:
        by_file = (batches for _, batches in groupby(checked, lambda each: each[0].place))
        for file in files:
            if uses_workers and file.format is not HistoryFormat.PHH:
                yield _hands_of(file, next(by_file))
            else:
                yield _hands_alone(file, lookup, advance)


def _hands_alone(file: InputFile, lookup: HandRulesLookup, advance: Advance) -> Iterator[Hand]:
    for texts in hand_texts(file.path, _format_of(file), advance, lookup.currency):
        hands = list(filter(None, read_batch(_format_of(file), texts, file.label)))
        yield from zip(hands, check_plain_hands(hands, lookup), strict=True)


def _format_of(file: InputFile) -> HistoryFormat:
    assert isinstance(file.format, HistoryFormat)
    return file.format


def _batches(files: Sequence[InputFile], lookup: HandRulesLookup, advance: Advance) -> Iterator[_Batch]:
    for place, file in enumerate(files):
        try:
            for texts in hand_texts(file.path, _format_of(file), advance, lookup.currency):
                yield _Batch(place, texts)
        except UnreadableError as error:
            yield _Batch(place, [], error)


def _checked(
    files: Sequence[InputFile], batches: Iterator[_Batch], lookup: HandRulesLookup, workers: int
) -> Generator[tuple[_Batch, bytes], None, None]:
    # Unlike Python's own pool, this one does not run the user's script again in each worker.
    from loky import ProcessPoolExecutor

    rules = lookup.rules.config.resolved() if lookup.rules else None
    pool, waiting = (
        ProcessPoolExecutor(workers, initializer=_start, initargs=(rules,)),
        deque[tuple[_Batch, Future[bytes]]](),
    )
    try:
        for batch in batches:
            file = files[batch.place]
            waiting.append((batch, pool.submit(_check, _format_of(file), file.label, _pickled(batch.texts))))
            if len(waiting) > workers * _BATCHES_PER_WORKER:
                oldest, answer = waiting.popleft()
                yield oldest, answer.result()
        yield from ((batch, answer.result()) for batch, answer in waiting)
    finally:
        pool.shutdown()


def _hands_of(file: InputFile, batches: Iterator[tuple[_Batch, bytes]]) -> Iterator[Hand]:
    for batch, answer in batches:
        for text, checked in zip(batch.texts, pickle.loads(answer), strict=True):
            if checked:
                yield checked
            elif hand := read_hand(_format_of(file), text, file.label):
                yield hand, None
        if batch.fault:
            raise batch.fault


def _start(rules: dict[str, Any] | None) -> None:
    # Ctrl-C reaches every process, and it is for the audit to stop its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _lookups.append(HandRulesLookup(RuleBook(load_config(StoredConfig(rules), rules_only=True)) if rules else None))


@collecting_rarely()
def _check(history_format: HistoryFormat, label: str, pickled: bytes) -> bytes:
    checker, records = HandChecker(_lookups[0]), read_batch(history_format, pickle.loads(pickled), label)
    return _pickled([_with_result(checker, each) for each in records])


def _with_result(checker: HandChecker, record: HandRecord | UnreadHand | None) -> Hand | None:
    if not isinstance(record, HandRecord) or not (result := checker.check_alone(record)):
        return None
    record.other_readings, record.event_lines = None, ()
    return record, result


def _currency(code: str) -> Currency:
    return CURRENCIES[code]


def _by_its_fields(kind: type[Any]) -> Callable[[Any], tuple[Any, ...]]:
    values = attrgetter(*(each.name for each in fields(kind)))
    return lambda instance: (kind, values(instance))


_REDUCERS: dict[type[Any], Callable[[Any], Any]] = {
    **copyreg.dispatch_table,
    # Currencies are compared by identity.
    Currency: lambda currency: (_currency, (currency.code,)),
    # Pickle's own way with slots takes as long as reading the hand again.
    **{kind: _by_its_fields(kind) for kind in (HandRecord, Results, HandCheckResult)},
}


def _pickled(value: object) -> bytes:
    pickler = pickle.Pickler(file := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = _REDUCERS
    pickler.dump(value)
    return file.getvalue()
