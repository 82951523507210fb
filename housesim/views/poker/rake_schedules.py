"""The result of `rake`: what each schedule would have taken from recorded hands, and who would have paid it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import count
from typing import Any

from housesim.accounting.rake.comparison import RakeComparison, Use
from housesim.accounting.rake.totals import LONGEST_PAUSE, RECORDED, HandGroup, Take, Totals, table_hours
from housesim.auditing.rule_book import RuleBook
from housesim.core.words import Labeled, counted, listed, sentence_case
from housesim.document.charts import Axis, BarChart, LineChart, Series
from housesim.document.model import Block, CommandResult, Document, Facts, Figure, Section, Verdict
from housesim.document.tables import Cell, Column, Kind, Table, Tone
from housesim.games.poker.charges import rake_in_words
from housesim.games.poker.results import PokerRun
from housesim.games.poker.settings import Settings
from housesim.games.poker.variants import Betting
from housesim.views.audit.inputs import short_names, without_folders
from housesim.views.poker.recorded_play import POT_SIZES, RecordedPlay, game_name, share

_PLAY_IS_HELD = (
    "Play is held as it was: the same players make the same bets with the same stacks. Real players may play "
    "differently, or leave, when the rake changes."
)
_NOT_KNOWN = "Not known"
_MAX_SHOWN, _MAX_PLAYERS_SHOWN, _MAX_IN_JSON, _MAX_CAPS = 60, 10, 1000, 12
_HANDS = Column("hands", "Hands", Kind.COUNT)
_SCHEDULE = Column("config", "Schedule")
_CHANGE = Column("change", "Change", Kind.MONEY)
_TAKE_COLUMNS = (
    Column("total", "Total", Kind.MONEY),
    Column("per_hand", "Per hand", Kind.NUMBER),
    Column("per_hour", "Per table-hour", Kind.MEAN),
    _CHANGE,
    Column("change_rate", "Change in percent", Kind.SHARE),
)
_PART_COLUMNS = (
    Column("from_pots", "From pots", Kind.MONEY),
    Column("fees", "Seat fees", Kind.MONEY),
    Column("jackpot_drop", "Jackpot drop", Kind.MONEY),
    Column("effective_rate", "Effective rate", Kind.SHARE),
    Column("cap_rate", "At the cap", Kind.SHARE),
)
_PAID_COLUMNS = (_HANDS, Column("recorded", "Recorded", Kind.MONEY), Column("total", "Would pay", Kind.MONEY), _CHANGE)
_LEFT_OUT_COLUMNS = (
    Column("file", "File"),
    Column("line", "Line", Kind.COUNT),
    Column("hand", "Hand"),
    Column("reason", "Why"),
)


def rake_view(comparison: RakeComparison, names: Sequence[str], run: PokerRun | None) -> CommandResult:
    """The JSON and the report of `rake`. `names` are the schedules', and `run` is the simulated table, if any."""
    pages, play = _Pages(comparison, names), RecordedPlay(comparison.totals, run)
    sections = [*pages.money_sections(), play.section()] if comparison.totals.groups else []
    hands, hours = counted(pages.whole.hands, "cash game hand"), table_hours(pages.whole, pages.whole)
    document = Document(
        "Rake comparison",
        "What each schedule would have taken",
        f"{hands}{f' in {float(hours):,.1f} table-hours' if hours else ''}, in {comparison.currency.code}",
        [*sections, *pages.record_sections()],
        pages.verdict(),
        list(pages.figures()) if comparison.totals.groups else [],
    )
    return CommandResult(pages.data() | play.data(), document, comparison.is_complete)


class _Pages:
    """The tables, charts and JSON of a RakeComparison. A `place` is RECORDED, or a schedule's number from 1."""

    def __init__(self, comparison: RakeComparison, names: Sequence[str]) -> None:
        self._comparison, self._currency, self._totals = comparison, comparison.currency, comparison.totals
        self.whole, self._files = comparison.totals.whole(), short_names(comparison.inputs)
        self._schedules = dict(enumerate(names, 1))
        self._names: dict[int, Labeled | str] = {RECORDED: Labeled("recorded", "Recorded"), **self._schedules}
        self._uses = sum(comparison.uses.values(), Counter[Use]())
        self._breakdowns = {
            Column("stakes", "Stakes"): self._by(_stakes_of, self._stakes_name),
            Column("game", "Game"): self._by(lambda group: (group.variant, group.betting), lambda x: game_name(*x)),
            Column("players", "Players dealt in", Kind.COUNT): self._by(lambda group: group.players, int),
        }
        self._by_player = {place: self._player_table(place) for place in self._schedules}

    def _by(self, key: Callable[[HandGroup], Any], name: Callable[[Any], Cell]) -> list[tuple[Cell, Totals]]:
        groups = self._totals.by(key)
        return [(name(each), groups[each]) for each in sorted(groups)]

    def _stakes_name(self, stakes: tuple[bool, int, int]) -> str:
        is_limit, small, big = stakes[0], *map(self._currency.format, stakes[1:])
        return f"{small}/{big} limit" if is_limit else f"{small} big blind"

    def _money(self, units: int | None) -> Decimal | None:
        return None if units is None else self._currency.decimal(units)

    def _mean(self, units: int | None, over: Fraction | int | None) -> float | None:
        return None if units is None or not over else self._currency.approximate(Fraction(units) / over)

    def _take_cells(self, totals: Totals, place: int) -> tuple[Cell, ...]:
        total, change = totals.takes[place].total, None if place == RECORDED else totals.change(place)
        means = (self._mean(total, over) for over in (totals.hands, table_hours(totals, self.whole)))
        return self._money(total), *means, self._money(change), share(change, totals.takes[RECORDED].total)

    def _part_cells(self, place: int) -> tuple[Cell, ...]:
        take = self.whole.takes[place]
        rake, drop = _from_pots(take, place), None if take.unknown and place == RECORDED else take.jackpot_drop
        at_cap = share(take.at_cap, self.whole.hands) if self._totals.caps.get(place) else None
        amounts = map(self._money, (rake, None if take.unknown else take.fees, drop))
        return *amounts, share(take.total, self.whole.pots), at_cap

    def _summary(self) -> Table:
        rows = [(x, *self._take_cells(self.whole, place), *self._part_cells(place)) for place, x in self._names.items()]
        return Table("rake_schedules", "", (_SCHEDULE, *_TAKE_COLUMNS, *_PART_COLUMNS), rows)

    def _breakdown(self, column: Column, places: Sequence[int]) -> Table:
        rows = [
            (name, self._names[place], totals.hands, _hours(totals, self.whole), *self._take_cells(totals, place))
            for name, totals in self._breakdowns[column]
            for place in places
        ]
        columns = (column, _SCHEDULE, _HANDS, Column("table_hours", "Table-hours", Kind.MEAN), *_TAKE_COLUMNS)
        return Table(f"rake_by_{column.key}", f"By {column.label.lower()}", columns, rows, max_shown=_MAX_SHOWN)

    def _paid_cells(self, recorded: int | None, total: int | None) -> tuple[Cell, ...]:
        change = None if recorded is None or total is None else total - recorded
        return tuple(map(self._money, (recorded, total, change)))

    def _pot_table(self, place: int) -> Table:
        amounts: list[tuple[Cell, int | None, int | None, int | None]] = [
            (name, each.hands, _from_pots(each.takes[RECORDED], RECORDED), each.takes[place].rake)
            for name, each in self._by(lambda group: group.pot_size, POT_SIZES.__getitem__)
        ]
        takes = self.whole.takes[RECORDED], self.whole.takes[place]
        if any(take.fees for take in takes) or takes[1].unknown:
            before, after = (None if take.unknown else take.fees for take in takes)
            amounts.append(("Seat fees", None, before, after))
        rows = [(name, hands, *self._paid_cells(before, after)) for name, hands, before, after in amounts]
        total = "Total", self.whole.hands, *self._paid_cells(takes[0].total, takes[1].total)
        name, columns = self._schedules[place], (Column("pot", "Pot in big blinds"), *_PAID_COLUMNS)
        return Table("rake_by_pot_size", f"{name}, by size of pot", columns, rows, total, scopes=[{"config": name}])

    def _player_table(self, place: int) -> Table:
        def size(player: tuple[str | None, Totals]) -> tuple[int, int, str]:
            name, totals = player
            return -abs(totals.change(place) or 0), -(totals.takes[place].total or 0), name or ""

        rows = []
        for player, totals in sorted(self._totals.players.items(), key=size):
            before, after = totals.takes[RECORDED], totals.takes[place]
            if player is None and self.whole.takes[RECORDED].unknown:
                before = Take(unknown=1)
            change = None if before.unknown else totals.change(place)
            drop = None if before.unknown else after.jackpot_drop - before.jackpot_drop
            who = Labeled("", "Winners who are not known") if player is None else player
            paid = self._paid_cells(before.total, after.total)
            rows.append((who, totals.hands or None, *paid, self._mean(change, totals.hands), self._money(drop)))
        columns = (
            Column("player", "Player"),
            *_PAID_COLUMNS,
            Column("change_per_hand", "Change per hand", Kind.NUMBER),
            Column("jackpot_drop_change", "Change in jackpot drop", Kind.MONEY),
        )
        name, note = self._schedules[place], "The largest changes come first."
        title, scopes = f"{name}, by player", [{"config": name}]
        return Table("rake_by_player", title, columns, rows, None, note, scopes, max_shown=_MAX_PLAYERS_SHOWN)

    def _caps(self) -> list[int]:
        """Round amounts up to twice the highest cap, or the largest rake if that is less, and the schedules' caps."""
        own = {cap for caps in self._totals.caps.values() for cap in caps}
        largest = max((max(each, default=0) for each in self._totals.uncapped.values()), default=0)
        top = min(2 * max(own, default=largest), largest)
        steps = (size * 10**power for power in count() for size in (1, 2, 5))
        step = next(step for step in steps if step * _MAX_CAPS >= top)
        return sorted(own | set(range(0, top + step, step)))

    def _cap_table(self, places: Sequence[int]) -> Table:
        recorded, rows = _from_pots(self.whole.takes[RECORDED], RECORDED), []
        for place in (place for place in places if self._totals.uncapped.get(place)):
            for cap in self._caps():
                rake = self._totals.rake_capped_at(place, cap)
                _, total, change = self._paid_cells(recorded, rake)
                rows.append((self._names[place], self._money(cap), total, self._mean(rake, self.whole.hands), change))
        columns = (_SCHEDULE, Column("cap", "Cap", Kind.MONEY), _PART_COLUMNS[0], _TAKE_COLUMNS[1], _CHANGE)
        return Table("rake_by_cap", "The rake at each cap", columns, rows, is_detail=True)

    def _cap_blocks(self) -> Iterator[Block]:
        """The charts and the table of the rake at each cap. Schedules that differ only in their caps are shown once."""
        caps, money, curves = self._caps(), self._currency.approximate, dict[tuple[int, ...], list[int]]()
        for place in self._schedules:
            if self._totals.uncapped.get(place):
                curves.setdefault(tuple(self._totals.rake_capped_at(place, cap) for cap in caps), []).append(place)
        recorded = _from_pots(self.whole.takes[RECORDED], RECORDED)
        level = [] if recorded is None else [Series("Recorded", [money(recorded)] * len(caps))]
        axes = Axis(f"Cap ({self._currency.code})"), Axis(f"Rake from pots ({self._currency.code})")
        for rakes, places in curves.items():
            names = [self._schedules[place] for place in places]
            caption = "What these pots would pay with one cap for every hand, and the rest of the schedule as it is."
            lines = [Series("At each cap", list(map(money, rakes))), *level]
            yield LineChart(f"Rake against the cap: {listed(names)}", caption, *axes, list(map(money, caps)), lines)
        if curves:
            shown = self._cap_table([places[0] for places in curves.values()])
            yield replace(self._cap_table(list(self._schedules)), summary=_tidied(shown))

    def _pot_charts(self) -> Iterator[BarChart]:
        for place, name in self._schedules.items():
            records = self._pot_table(place).records()
            changes = [float(each["change"]) for each in records if isinstance(each["change"], Decimal)]
            if len(changes) == len(records) and any(changes):
                sizes, bars = [str(each["pot"]) for each in records], Series("Change", changes)
                caption, axis = "How much more the schedule takes than was recorded.", Axis(self._currency.code)
                yield BarChart(f"The change by size of pot: {name}", caption, "Pot in big blinds", axis, sizes, bars)

    def money_sections(self) -> Iterator[Section]:
        """The sections on the totals, the cap, the kinds of table and who pays."""
        summary = self._summary()
        note = (
            "The total is the rake from pots and the seat fees. The jackpot drop is owed to players, and is not in it."
        )
        parts = replace(summary.without(*(each.key for each in _TAKE_COLUMNS)), name="", note=note, in_workbook=False)
        shown = replace(summary, summary=_tidied(summary.without(*(each.key for each in _PART_COLUMNS))))
        books = zip(self._schedules.values(), self._comparison.schedules, strict=True)
        words = {label: text for name, book in books for label, text in _in_words(name, book)}
        yield Section("Totals", [shown, _tidied(parts), Facts("The schedules", words)])
        if by_cap := list(self._cap_blocks()):
            yield Section("The cap", by_cap, in_terminal=False)
        tables = [_shown_tidily(self._breakdown(column, list(self._names))) for column in self._breakdowns]
        yield Section("By stakes, game and players", tables, in_terminal=False)
        blocks: list[Block] = [
            "A pot's rake is paid by those who win it, and a seat fee by each player who is dealt in.",
            *self._pot_charts(),
        ]
        for place, players in self._by_player.items():
            blocks += map(_shown_tidily, (self._pot_table(place), players))
        yield Section("Who pays the difference", blocks, in_terminal=False)

    def record_sections(self) -> Iterator[Section]:
        """The sections on what is left out, and on the files."""
        if left_out := self._comparison.left_out:
            rows = [(self._files[x.file], x.line, x.hand, without_folders(x.reason, self._files)) for x in left_out]
            blocks: list[Block] = [Table("left_out", "", _LEFT_OUT_COLUMNS, rows, max_shown=_MAX_SHOWN)]
            unshown = self._unshown()
            yield Section("Left out", [*blocks, *([unshown] if unshown.rows else [])])
        files = {each.label: each.format for each in self._comparison.inputs}
        uses = self._comparison.uses
        inputs: list[tuple[Cell, ...]] = [
            (self._files[label], kind if uses[label] else "not read", *_counts(uses[label]).values())
            for label, kind in files.items()
        ]
        counts = (Column(key, sentence_case(key.replace("_", " ")), Kind.COUNT) for key in _counts(self._uses))
        total = ("Total", None, *_counts(self._uses).values()) if len(inputs) > 1 else None
        note = "Each hand that is read is counted as exactly one of the other five. Tournament hands pay no rake."
        columns = (Column("file", "File"), Column("format", "Read as"), *counts)
        yield Section("Inputs", [Table("inputs", "", columns, inputs, total, note, max_shown=_MAX_SHOWN)])

    def _unshown(self) -> Table:
        totals = self._comparison.without_recorded_rake.whole()
        rows = [(name, totals.hands, self._money(totals.takes[x].total)) for x, name in self._schedules.items()]
        title, columns = "The hands whose record shows no rake", (_SCHEDULE, _HANDS, _TAKE_COLUMNS[0])
        return Table("rake_not_recorded", title, columns, rows if totals.hands else [])

    def figures(self) -> Iterator[Figure]:
        """The recorded total, and that of each schedule with its change."""
        money = self._currency.format
        for place, name in self._names.items():
            total, change = self.whole.takes[place].total, self.whole.change(place)
            note = "" if total is None else f"{self._currency.format_mean(Fraction(total, self.whole.hands))} a hand"
            if place != RECORDED and change is not None:
                note = f"{money(abs(change))} {'more' if change > 0 else 'less'}" if change else "the same as recorded"
            yield Figure(Kind.TEXT.show(name), _NOT_KNOWN if total is None else money(total), note)

    def verdict(self) -> Verdict:
        """Whether every hand is in the totals, and what a reader must know of them."""
        hands, left_out = counted(self.whole.hands, "cash game hand"), self._comparison.left_out
        if self._comparison.is_complete:
            return Verdict(Tone.GOOD, f"Each schedule was applied to the pots of {hands}.", self._notes())
        counts = {"hand": self._uses[Use.LEFT_OUT], "file": sum(each.is_file for each in left_out)}
        missing = listed(counted(number, noun) for noun, number in counts.items() if number)
        if not self.whole.hands:
            headline = "there is no cash game hand to apply the schedules to"
        elif left_out:
            headline = f"the totals are those of {hands}, and leave out {missing}"
        else:
            headline = f"not every total of these {hands} is known" if self.whole.hands > 1 else "a total is not known"
        return Verdict(Tone.UNSURE, f"Incomplete: {headline}.", self._notes())

    def _notes(self) -> list[str]:
        comparison, whole = self._comparison, self.whole
        if not whole.hands:
            return []
        notes, untimed = [_PLAY_IS_HELD], f"{counted(whole.hands - whole.timed, 'hand')} with no table or time of day"
        if comparison.is_currency_assumed:
            notes.append(f"The records name no currency, so their amounts are taken to be in {self._currency.code}.")
        if whole.takes[RECORDED].unknown:
            notes.append("The recorded rake is not known, and so neither is any change: the records do not show it.")
        if self._totals.implied:
            notes.append(
                f"The record states no rake for {counted(self._totals.implied, 'hand')}. There, what is missing "
                "from the pot is taken as the recorded rake, though a part of it may have been a jackpot drop."
            )
        if by_time := [name for place, name in self._schedules.items() if whole.takes[place].unknown]:
            notes.append(f"The time charge of {listed(by_time)} is not known: the records have {untimed}.")
        if whole.timed < whole.hands:
            notes.append(f"The table-hours are not known: the records have {untimed}.")
        elif table_hours(whole, whole) is None:
            minutes = LONGEST_PAUSE.seconds // 60
            why = f"too few hands are followed by a later one at their table within {minutes} minutes"
            notes.append(f"The table-hours are not known: {why}.")
        if self._totals.with_findings:
            hands = counted(self._totals.with_findings, "hand")
            notes.append(f"An audit finds fault with the play or payouts of {hands}, counted here as recorded.")
        return notes

    def data(self) -> dict[str, Any]:
        """The JSON of the totals, and of the hands that are in them or left out."""
        comparison = self._comparison
        recorded, *schedules = (
            figures | {f"by_{x.key}": _records(self._breakdown(x, [place])) for x in self._breakdowns}
            for place, figures in enumerate(self._summary().records())
        )
        for (place, players), book in zip(self._by_player.items(), comparison.schedules, strict=True):
            schedules[place - 1] |= {
                "words": _charges_in_words(book, 0),
                "by_pot_size": _records(self._pot_table(place)),
                "by_player": _records(replace(players, rows=players.rows[:_MAX_IN_JSON])),
                "by_cap": _records(self._cap_table([place])),
            }
        left_out = [{x.key: getattr(each, x.key) for x in _LEFT_OUT_COLUMNS} for each in comparison.left_out]
        beyond = {"left_out": len(left_out), "by_player": len(self._totals.players)}
        return {
            "status": "complete" if comparison.is_complete else "incomplete",
            "currency": self._currency.code,
            "hands": self.whole.hands,
            "table_hours": _hours(self.whole, self.whole),
            "pots": self._money(self.whole.pots),
            "recorded": {key: x for key, x in recorded.items() if key not in ("config", "change", "change_rate")},
            "schedules": schedules,
            "notes": self._notes(),
            "records": _counts(self._uses),
            "left_out": left_out[:_MAX_IN_JSON],
            "omitted": {key: max(0, size - _MAX_IN_JSON) for key, size in beyond.items()},
            "rake_not_recorded": self._unshown().records(),
            "inputs": [
                {"file": x.label, "format": x.format, "sha256": x.sha256, "records": _counts(comparison.uses[x.label])}
                for x in {each.label: each for each in comparison.inputs}.values()
            ],
        }


def _stakes_of(group: HandGroup) -> tuple[bool, int, int]:
    return group.betting == Betting.LIMIT, group.small_bet, group.big_bet


def _from_pots(take: Take, place: int) -> int | None:
    """Of a schedule, only the fees can be unknown."""
    return None if take.unknown and place == RECORDED else take.rake


def _hours(totals: Totals, whole: Totals) -> float | None:
    hours = table_hours(totals, whole)
    return None if hours is None else float(hours)


def _counts(uses: Mapping[Use, int]) -> dict[str, int]:
    return {"read": sum(uses.values()), **{use.value: uses.get(use, 0) for use in Use}}


def _records(table: Table) -> list[dict[str, Cell]]:
    """A table's rows for the JSON of one schedule, which need not name it."""
    return [{key: cell for key, cell in row.items() if key != _SCHEDULE.key} for row in table.records()]


def _tidied(table: Table) -> Table:
    """A table as a page shows it: a total that is not known says so, and a column that says nothing is left out."""
    keys = [column.key for column in table.columns]

    def in_words(row: Sequence[Cell]) -> list[Cell]:
        return [
            _NOT_KNOWN if x is None and key in ("recorded", "total") else x for key, x in zip(keys, row, strict=True)
        ]

    table = replace(table, rows=list(map(in_words, table.rows)), total=table.total and in_words(table.total))
    cells = {key: [row[at] for row in table.rows] for at, key in enumerate(keys)}
    empty = [key for key, own in cells.items() if all(cell is None for cell in own)]
    return table.without(*empty, *([] if any(cells.get("jackpot_drop_change", ())) else ["jackpot_drop_change"]))


def _shown_tidily(table: Table) -> Table:
    return replace(table, summary=_tidied(table).shortened())


def _in_words(name: str, book: RuleBook) -> Iterator[tuple[str, str]]:
    """A schedule as first given, and each of its changes as that stands alone."""
    yield name, _charges_in_words(book, 0)
    for version in (1 << number for number in range(len(book.changes))):
        yield f"{name}, {book.version_in_words(version)}", _charges_in_words(book, version)


def _charges_in_words(book: RuleBook, version: int) -> str:
    settings = book.game(version).settings
    assert isinstance(settings, Settings)
    words, money = rake_in_words(settings) if settings.rake else "No rake", settings.currency.format
    if jackpot := settings.jackpot:
        pots = f"a pot of {money(jackpot.min_pot)} or more" if jackpot.min_pot else "each pot"
        words += f"; a jackpot drop of {money(jackpot.drop)} from {pots}"
    return words
