"""Guesses at the columns of a table log, and tries each guess by auditing the first rows with it."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice, permutations

from housesim.auditing.guessing.sample import Guess, Sample, SampleColumn
from housesim.auditing.inputs import InputFile
from housesim.auditing.logs.checks import check_log
from housesim.auditing.logs.games import LoggedGame
from housesim.auditing.sheet_files import SheetFiles
from housesim.core.files import scratch_folder
from housesim.core.words import squash
from housesim.records.formats import SheetFormat
from housesim.records.sheets.headers import HeaderFinder
from housesim.records.sheets.options import DateOrder, ReadingOptions
from housesim.records.table_logs.cards_and_ids import cards_written
from housesim.records.table_logs.layout import PAID

_Columns = dict[str, tuple[str, ...]]
_MEANINGS: Sequence[tuple[str, dict[str, str]]] = (
    ("paid", {}),
    ("net", {}),
    ("net", {"net_is": "house"}),
    ("paid", {"paid_is": "winnings"}),
)
_RESULT = re.compile(r"paid|pay|out$|back|return|win|won|net|result|profit|loss")
_IDS = ("hand", "table", "dealer", "seat", "player", "shoe", "action")
_DECISIONS = ("play", "fold", "raise", "call", "stand", "double", "bust")
_MAX_ORDERS_TRIED = 6
_WRONG_ROWS_ALLOWED = 0.05


def guess_log(sample: Sample, game: LoggedGame, finder: HeaderFinder, options: ReadingOptions) -> tuple[float, Guess]:
    """The best guess at a log of one game, with the share of the first rows in which it finds something wrong."""
    columns = game.columns
    wagers = next((each for each in sample.columns if _names_wagers(each, game)), None)
    layout = columns.long_layout if wagers else columns.layout
    header = finder.under(layout, sample.headings)
    known = {name: tuple(sample.headings[place] for place in places) for name, places in header.places.items()}
    found = {**known, **({"wager": (wagers.heading,)} if wagers else {})}
    _add_cards(found, sample, game)
    _add_ids(found, sample, game)
    best = (2.0, Guess(layout.name, found))
    for guess in _with_money(found, sample, game, bool(wagers)):
        guess.missing = layout.missing(guess.columns)
        wrong = 1.0 if guess.missing else _share_wrong(guess, sample, game, options)
        best = min(best, (wrong, guess), key=lambda each: each[0])
        if not wrong:
            break
    wrong, guess = best
    if wrong > max(_WRONG_ROWS_ALLOWED, min(1 / len(sample.rows), 0.25)):
        guess.doubted = [
            name for name in (*guess.columns, *guess.settings) if known.get(name) != guess.columns.get(name, ())
        ]
        guess.remark = "No guess made the first rows agree with the rules, so the guesses are comments."
    else:
        guess.remark = f"With these lines, {'nearly ' * bool(wrong)}all the first rows agree with the rules."
    return best


def _free(found: _Columns, sample: Sample) -> list[SampleColumn]:
    used = {heading for headings in found.values() for heading in headings}
    return [each for each in sample.columns if each.heading not in used]


def _names_wagers(column: SampleColumn, game: LoggedGame) -> bool:
    names = game.columns.wager_names
    is_an_outcome = any(_RESULT.search(word) or word == "outcome" for word in column.words)
    spots = {names.get(squash(each)) for each in column.cells} - {None}
    return not is_an_outcome and len(spots) > 1 and column.mostly(lambda text: squash(text) in names)


def _add_cards(found: _Columns, sample: Sample, game: LoggedGame) -> None:
    """The player's cards change with every seat, so they are those that repeat least."""
    free = [each for each in _free(found, sample) if each.has_cards]
    is_one_each = all(each.mostly(lambda text: cards_written(text) == 1) for each in free)
    if not is_one_each:
        free.sort(key=lambda each: -len(list(groupby(each.cells))) / len(each.cells))
    for name, sizes in game.columns.cards.items():
        fitting = [each for each in free if is_one_each or cards_written(each.cells[0]) in sizes]
        if name not in found and (chosen := fitting[: sizes[-1] if is_one_each else 1]):
            found[name] = tuple(each.heading for each in chosen)
            free = [each for each in free if each not in chosen]


def _add_ids(found: _Columns, sample: Sample, game: LoggedGame) -> None:
    spellings = game.columns.layout.spellings
    tests = {
        "time": lambda each: each.has_times,
        "date": lambda each: each.has_dates,
        "action": lambda each: each.mostly(lambda text: squash(text) in _DECISIONS),
    }
    for name, test in tests.items():
        if name not in found and (fitting := list(filter(test, _free(found, sample)))):
            found[name] = (fitting[0].heading,)
    for name in (each for each in _IDS if each in spellings and each not in found):
        free = (each for each in _free(found, sample) if not (each.has_cards or _RESULT.search(squash(each.heading))))
        fitting = [each for each in free if each.resembles(spellings[name]) and not _resembles_a_bet(each, game)]
        if len(fitting) == 1:
            found[name] = (fitting[0].heading,)
    for name, is_like in (("hand", _counts_up), ("seat", _is_a_seat)):
        if name not in found and (fitting := [each for each in _free(found, sample) if is_like(each.cells)]):
            found[name] = (fitting[0].heading,)


def _resembles_a_bet(column: SampleColumn, game: LoggedGame) -> bool:
    return column.has_numbers and any(
        word in ("bet", "stake", "wager", "amount") or word in game.columns.wager_names for word in column.words
    )


def _whole_numbers(cells: Sequence[str]) -> list[int]:
    return [int(each) for each in cells if re.fullmatch("[0-9]{1,18}", each)]


def _counts_up(cells: Sequence[str]) -> bool:
    numbers = [number for number, _ in groupby(_whole_numbers(cells))]
    return len(numbers) > 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _is_a_seat(cells: Sequence[str]) -> bool:
    seats = set(_whole_numbers(cells))
    return {1, 2} <= seats <= set(range(1, 10))


def _with_money(found: _Columns, sample: Sample, game: LoggedGame, is_long: bool) -> Iterator[Guess]:
    """Each way to take the columns of numbers that are left for the stakes and the result."""
    layout = game.columns.long_layout if is_long else game.columns.layout
    free, found = [each for each in _free(found, sample) if each.has_numbers], dict(found)
    result = None
    if free and not any(name in ("paid", "net") or name.endswith(PAID) for name in found):
        result = next((each for each in reversed(free) if _RESULT.search(squash(each.heading))), free[-1])
        free.remove(result)
    stakes = [name for name in (["stake"] if is_long else game.columns.bets) if name not in found]
    for name in list(stakes):
        if len(fitting := [each for each in free if each.resembles(layout.spellings[name])]) == 1:
            found[name] = (fitting[0].heading,)
            stakes.remove(name)
            free.remove(fitting[0])
    for chosen in islice(permutations(free, min(len(free), len(stakes))), _MAX_ORDERS_TRIED):
        bets = {name: (each.heading,) for name, each in zip(stakes, chosen, strict=False)}
        for name, settings in _MEANINGS:
            if result or name in found or (name == "paid" and "net" not in found):
                own = {name: (result.heading,)} if result else {}
                yield Guess(layout.name, found | bets | own, settings=settings)


def _share_wrong(guess: Guess, sample: Sample, game: LoggedGame, options: ReadingOptions) -> float:
    """The share of the sample's records that have a finding, or cannot be checked, if the guess is followed."""
    if game.rules is None:
        return 1.0
    tried = replace(
        options,
        columns=guess.columns,
        paid_is_winnings="paid_is" in guess.settings,
        net_is_the_houses="net_is" in guess.settings,
        # The order of day and month has no bearing on the guess, and the first rows may not show it.
        date_order=options.date_order or DateOrder.DAY_FIRST,
    )
    with scratch_folder() as folder:
        with (folder / "sample.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([sample.headings, *sample.rows])
        files = [InputFile(folder / "sample.csv", "sample.csv", SheetFormat.TEXT)]
        log = SheetFiles(files, tried, [game.rules], lambda _: None).games[0].log
    if not len(log.rows):
        return 1.0
    state = check_log(log, game.rules, tried).state
    lines = {line for found in state.found for line in found["line"]}
    return min(1.0, (len(lines) + log.rejected.height) / sum(each.read for each in log.sheets))
