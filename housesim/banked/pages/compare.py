"""The answer to `compare`: each table against the first."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from housesim.banked.comparison import Difference, Effect
from housesim.banked.pages.edge import table_warnings
from housesim.banked.pages.fold_rule import fold_rule_remarks
from housesim.banked.pages.odds import odds_section, placed_wagers
from housesim.banked.pages.rules import rules_in_words
from housesim.banked.pages.run import HOW_EDGES_ARE_JUDGED, estimate_table, run_data, verdict_of
from housesim.banked.pages.seats import before_cap, seat_facts
from housesim.banked.simulation import Run
from housesim.banked.table import HouseTable
from housesim.core.money import Currency
from housesim.core.words import counted, listed
from housesim.document.charts import Axis, BarChart, Series
from housesim.document.model import Answer, Document, Figure, Section, Verdict
from housesim.document.tables import Column, Kind, Table, Term, Tone
from housesim.sections.heading import RuleChanges

_EFFECT_COLUMNS = (
    Column("aspect", "Change"),
    Column("differs", "Differs"),
    Column("house_win", "House win per hand", Kind.NUMBER),
    Column("house_win_exact", "Exactly", Kind.FRACTION),
)
_HOW_EFFECTS_ARE_FOUND = (
    "The changes are made one after another, in this order, so each includes its interplay with those above it."
)


def compare_answer(runs: Sequence[Run], names: Sequence[str]) -> Answer:
    base, currency = runs[0], runs[0].table.currency
    pairs = [_Pair(base, names[0], run, name) for run, name in zip(runs[1:], names[1:], strict=True)]
    named = list(zip(names, runs, strict=True))
    remarks = fold_rule_remarks([run.table for run in runs], names)
    summary = [*(sentence for pair in pairs for sentence in pair.summary()), *remarks.summary]
    reconciled = all(run.books.reconciled for run in runs)
    edges = [estimate_table(run, f"{name}: {run.table.settings.name}", config=name) for name, run in named]
    sections = [
        Section("What differs", [pair.changes.block() for pair in pairs]),
        Section("Where the difference comes from", [*(pair.effect_table() for pair in pairs), _HOW_EFFECTS_ARE_FOUND]),
        *remarks.sections,
        Section("On the same cards", [*edges, HOW_EDGES_ARE_JUDGED, _edge_chart(named)]),
        odds_section([each for name, run in named for each in placed_wagers(run.math, name)]),
        Section(
            "Reconciliation", [run.books.reconciliation_table(name, config=name) for name, run in named], not reconciled
        ),
    ]
    figures = [
        Figure(
            f"Exact house win per hand{before_cap(run.table)}, {name}",
            currency.format_mean(run.math.house_win),
            run.table.settings.name,
        )
        for name, run in named
    ]
    hands = counted(base.hands, "simulated hand")
    subtitle = f"{base.table.definition.name} · amounts in {currency.code} · {hands} · seed {base.seed}"
    title = f"{names[0]} against {listed(names[1:])}"
    data = {
        "hands": base.hands,
        "seed": base.seed,
        "summary": summary,
        "configs": [{"config": name, **run_data(run)} for name, run in named],
        "differences": [pair.data() for pair in pairs],
        **remarks.data,
    }
    return Answer(
        data,
        Document("Comparison", title, subtitle, sections, _verdict(named, summary), figures),
        all(run.is_sound for run in runs),
        [warning for run in runs for warning in table_warnings(run.math)],
    )


class _Pair:
    def __init__(self, base: Run, base_name: str, other: Run, name: str) -> None:
        self._base_name, self._name = base_name, name
        self._currency = base.table.currency
        self._difference = Difference(base, other)
        before, after = _described(base.table), _described(other.table)
        lacking = dict.fromkeys([*before, *after], "None")
        self.changes = RuleChanges(base_name, lacking | before, name, lacking | after)

    def data(self) -> dict[str, Any]:
        currency, difference = self._currency, self._difference
        error = difference.standard_error
        return {
            **self.changes.data(),
            "house_win_exact": None
            if difference.shares_a_cap or difference.is_sampled
            else currency.exact(difference.exact),
            **(
                {"payout_cap_simulated": currency.approximate(difference.of_shared_cap)}
                if difference.shares_a_cap
                else {}
            ),
            "effects_exact": {effect.aspect: self._cells(effect.house_win)[1] for effect in difference.effects},
            "house_win_simulated": currency.approximate(difference.simulated),
            "standard_error": None if error is None else currency.approximate(error),
        }

    def summary(self) -> Iterator[str]:
        difference, going = self._difference, f"Going from {self._base_name} to {self._name}"
        if difference.shares_a_cap:
            whole, part = (
                self._currency.format_mean(difference.of_shared_cap + rest) for rest in (difference.exact, 0)
            )
            yield f"{going} changes the house's win by about {whole} a hand."
            yield f"Of that, {part} is the cap that the seats share, as simulated. The exact figures leave it out."
        else:
            yield f"{going} {_change_in_words(difference.exact, self._currency)}."
        if difference.is_sampled:
            yield "These figures are not exact, since a side bet that cannot be counted is measured on a sample."
        for effect in self._difference.effects:
            if _differs(effect):
                change = _change_in_words(effect.house_win, self._currency)
                yield f"Changing the {_aspect(effect).label.lower()} {change}."

    def _cells(self, house_win: Fraction) -> tuple[Fraction, Fraction | None]:
        """An amount as a number, and as a fraction if it is exact."""
        amount = self._currency.exact(house_win)
        return amount, None if self._difference.is_sampled else amount

    def effect_table(self) -> Table:
        currency, difference = self._currency, self._difference
        note = f"On the same cards, the simulated difference is {currency.format_mean(difference.simulated)} a hand"
        if difference.standard_error is not None:
            note += f", with a standard error of {currency.format_mean(difference.standard_error)}"
        rows = [
            (_aspect(effect), "yes" if _differs(effect) else "no", *self._cells(effect.house_win))
            for effect in difference.effects
        ]
        total = ("Total", None, *self._cells(difference.exact))
        title = f"From {self._base_name} to {self._name}"
        title += ", before a shared cap" * difference.shares_a_cap
        return Table("effects", title, _EFFECT_COLUMNS, rows, total, f"{note}.", [self.changes.scope])


def _described(table: HouseTable) -> dict[str, str]:
    seats = ". ".join(f"{label}: {words}" for label, words in seat_facts(table).items())
    return {**rules_in_words(table.rules), "Seats": seats}


def _differs(effect: Effect) -> bool:
    return _described(effect.before) != _described(effect.after)


def _aspect(effect: Effect) -> Term:
    return Term(effect.aspect, effect.aspect.replace("_", " ").capitalize())


def _change_in_words(units: Fraction, currency: Currency) -> str:
    if units == 0:
        return "leaves the house's win exactly as it is"
    return f"{'raises' if units > 0 else 'lowers'} the house's win by {currency.format_mean(abs(units))} a hand"


def _verdict(named: Sequence[tuple[str, Run]], summary: Sequence[str]) -> Verdict:
    verdicts = [(name, verdict_of(run)) for name, run in named]
    doubts = [f"{name}: {verdict.headline}" for name, verdict in verdicts if verdict.tone is not Tone.GOOD]
    if any(verdict.tone is Tone.BAD for _, verdict in verdicts):
        return Verdict(Tone.BAD, "A simulation did not pass its checks.", [*doubts, *summary])
    titles = [f"{name} is “{run.table.settings.name}”." for name, run in named if name != run.table.settings.name]
    sound = ["Each ledger reconciles, each run passes its checks of the settlement, and each agrees with the math."]
    return Verdict(Tone.UNSURE if doubts else Tone.GOOD, summary[0], [*titles, *summary[1:], *(doubts or sound)])


def _edge_chart(named: Sequence[tuple[str, Run]]) -> BarChart:
    estimates = {
        f"{wager.label}\n{name}": run.estimates[wager]
        for wager in dict.fromkeys(wager for _, run in named for wager in run.table.wagers)
        for name, run in named
        if wager in run.table.placed_wagers
    }
    return BarChart(
        "House edge by wager",
        "Each edge is per unit of the wager's first bet.",
        "",
        Axis("House edge", is_rate=True),
        list(estimates),
        Series("Exact", [float(estimate.exact.house_edge) for estimate in estimates.values()]),
        Series("Simulated", [float(estimate.house_edge) for estimate in estimates.values()]),
    )
