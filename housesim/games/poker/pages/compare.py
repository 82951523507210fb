"""The answer to `compare`: rake schedules side by side."""

from collections.abc import Sequence
from typing import Any

from housesim.core.words import counted, listed
from housesim.document.charts import Axis, BarChart, Series
from housesim.document.model import Answer, Document, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.engine.statistics import Z_95
from housesim.games.poker.figures import PokerRun, mean_per_hand
from housesim.games.poker.pages.play import result_table
from housesim.games.poker.pages.rake import HOW_ERRORS_ARE_FOUND, in_money, pot_size_table
from housesim.games.poker.pages.run import RESTS_ON_THE_PLAYERS, mean_figure, run_data
from housesim.games.poker.wording import table_in_words
from housesim.sections.comparison import comparison_verdict, reconciliations
from housesim.sections.heading import RuleChanges

_COLUMNS = (
    Column("config", "Table"),
    Column("per_hand", "Per hand", Kind.NUMBER),
    Column("standard_error", "Standard error", Kind.NUMBER),
    Column("per_hour", "Per table-hour", Kind.MEAN),
    Column("big_blinds_per_100", "Big blinds per 100", Kind.MEAN),
    Column("effective_rate", "Effective rate", Kind.SHARE),
    Column("cap_rate", "At the cap", Kind.SHARE),
)


def compare_answer(runs: Sequence[PokerRun], names: Sequence[str]) -> Answer:
    base, named = runs[0], list(zip(names, runs, strict=True))
    pairs = [_Pair(base, names[0], run, name) for name, run in named[1:]]
    summary = [sentence for pair in pairs for sentence in pair.summary()]
    books = [(name, run.books) for name, run in named]
    verdict = comparison_verdict([*summary, RESTS_ON_THE_PLAYERS], books)
    side_by_side = Table("schedules", "", _COLUMNS, [_row(name, run) for name, run in named], note=HOW_ERRORS_ARE_FOUND)
    sections = [
        Section("The house's take", [side_by_side, _chart(named)]),
        Section("What differs", [pair.changes.block() for pair in pairs]),
        Section("Results by style", [result_table(run, name, config=name) for name, run in named]),
        Section("Rake by pot size", [pot_size_table(run, name, config=name) for name, run in named], in_terminal=False),
        reconciliations(books),
    ]
    figures = [mean_figure(f"Rake per table-hour, {name}", run.per_hour, run, is_hourly=True) for name, run in named]
    subtitle = (
        f"Poker · amounts in {base.settings.currency.code} · {counted(base.hands, 'simulated hand')} · seed {base.seed}"
    )
    data = {
        "hands": base.hands,
        "seed": base.seed,
        "summary": summary,
        "configs": [{"config": name, **run_data(run)} for name, run in named],
        "differences": [pair.data() for pair in pairs],
    }
    title = f"{names[0]} against {listed(names[1:])}"
    return Answer(
        data,
        Document("Comparison", title, subtitle, sections, verdict, figures),
        ok=all(run.books.reconciled for run in runs),
    )


class _Pair:
    def __init__(self, base: PokerRun, base_name: str, other: PokerRun, name: str) -> None:
        self._currency, self._base_name, self._name = base.settings.currency, base_name, name
        self.changes = RuleChanges(base_name, table_in_words(base.settings), name, table_in_words(other.settings))
        self._same_cards = _what_decides_the_cards(base) == _what_decides_the_cards(other)
        self._gap = mean_per_hand(
            base.hands,
            lambda hands: other.chance_take_after(hands) - base.chance_take_after(hands),
            other.certain_take - base.certain_take,
        )

    def data(self) -> dict[str, Any]:
        per_hand, error = in_money(self._gap, self._currency)
        return {
            **self.changes.data(),
            "rake_per_hand": per_hand,
            "standard_error": error,
            "same_cards": self._same_cards,
        }

    def summary(self) -> list[str]:
        gap, mean = self._gap, self._currency.format_mean
        change = f"{'raises' if gap.value > 0 else 'lowers'} the house's take by {mean(abs(gap.value))} a hand"
        margin = "" if gap.standard_error is None else f" (± {mean(Z_95 * gap.standard_error)} at 95%)"
        words = change + margin if gap.value else "leaves the house's take as it is"
        if gap.value and abs(gap.value) <= Z_95 * (gap.standard_error or 0):
            words = f"makes no clear difference to the house's take: the means are {mean(abs(gap.value))} apart{margin}"
        cards = (
            "are dealt from the same shuffles"
            if self._same_cards
            else "differ in game or seating, so their cards differ"
        )
        return [
            f"Going from {self._base_name} to {self._name} {words}.",
            f"{self._base_name} and {self._name} {cards}.",
        ]


def _what_decides_the_cards(run: PokerRun) -> object:
    settings, table = run.settings, run.settings.table
    turnover = (table.mean_stay, table.mean_vacancy) if table.mean_vacancy else None
    return settings.variant, settings.rules.hands_per_variant, len(settings.each_seat), table.sitting_hands, turnover


def _row(name: str, run: PokerRun) -> tuple[Cell, ...]:
    currency = run.settings.currency
    per_hour = currency.approximate(run.per_hour.value)
    return name, *in_money(run.per_hand, currency), per_hour, run.per_100_hands.value, run.effective_rate, run.cap_rate


def _chart(named: Sequence[tuple[str, PokerRun]]) -> BarChart:
    currency = named[0][1].settings.currency
    return BarChart(
        "The house's take per table-hour",
        "Rake and seat fees, without the jackpot drop.",
        "",
        Axis(currency.code),
        [name for name, _ in named],
        Series("Per table-hour", [currency.approximate(run.per_hour.value) for _, run in named]),
    )
